# A count from the vector side reaches the scalar side late.
	.text
	.align 4
	.global row_sums
	.type row_sums, @function
row_sums:
	entry a1, 32
	# flixsched: noalias a2, a3
	loopnez a4, .Lend
	ivp_lv2nx8_ip v4, a3, 64
	ivp_raddu2nx8 v4, v4
	ivp_movavu16 a6, v4
	s32i a6, a2, 0
	addi a2, a2, 4
.Lend:
	retw.n
	.size row_sums, .-row_sums

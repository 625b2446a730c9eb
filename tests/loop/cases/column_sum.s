# A register holds the stride, and a separate addition applies it.
	.text
	.align 4
	.global column_sum
	.type column_sum, @function
column_sum:
	entry a1, 32
	movi a6, 256
	ivp_movvint8 v1, 0
	loopnez a4, .Lend
	ivp_lv2nx8_i v0, a3, 0
	add a3, a3, a6
	ivp_addnx16 v1, v1, v0
.Lend:
	ivp_sv2nx8_i v1, a2, 0
	retw.n
	.size column_sum, .-column_sum

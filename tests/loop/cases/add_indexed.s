# One index register serves three arrays.
	.text
	.align 4
	.global add_indexed
	.type add_indexed, @function
add_indexed:
	entry a1, 32
	# flixsched: noalias a2, a3, a5
	movi a8, 0
	loopnez a4, .Lend
	ivp_lv2nx8_x v0, a3, a8
	ivp_lv2nx8_x v1, a5, a8
	ivp_addsnx16 v0, v0, v1
	ivp_sv2nx8_x v0, a2, a8
	addi a8, a8, 64
.Lend:
	retw.n
	.size add_indexed, .-add_indexed

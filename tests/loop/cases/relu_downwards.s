# In place and walking down, with a constant made anew in each iteration.
	.text
	.align 4
	.global relu_downwards
	.type relu_downwards, @function
relu_downwards:
	entry a1, 32
	loopgtz a4, .Lend
	ivp_lv2nx8_i v0, a2, 0
	movi a6, 3
	ivp_movva16 v1, a6
	ivp_maxnx16 v0, v0, v1
	ivp_sv2nx8_i v0, a2, 0
	addi a2, a2, -64
.Lend:
	retw.n
	.size relu_downwards, .-relu_downwards

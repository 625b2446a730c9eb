# The stride is too wide for an immediate step.
	.text
	.align 4
	.global wide_stride
	.type wide_stride, @function
wide_stride:
	entry a1, 32
	# flixsched: noalias a2, a3
	loopnez a4, .Lend
	ivp_lv2nx8_i v0, a3, 0
	ivp_absnx16 v0, v0
	ivp_sv2nx8_ip v0, a2, 64
	addmi a3, a3, 1024
.Lend:
	retw.n
	.size wide_stride, .-wide_stride

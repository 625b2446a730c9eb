# A vector loop that a branch closes.
	.text
	.align 4
	.global saxpy_branch
	.type saxpy_branch, @function
saxpy_branch:
	entry a1, 32
	# flixsched: noalias a2, a3, a5
	ivp_lv2nx8_i v0, a5, 0
	slli a4, a4, 6
	add a4, a4, a3
.Ltop:
	ivp_lv2nx8_ip v1, a3, 64
	ivp_lv2nx8_i v2, a2, 0
	ivp_mulan_2xf32 v2, v0, v1
	ivp_sv2nx8_ip v2, a2, 64
	bltu a3, a4, .Ltop
	retw.n
	.size saxpy_branch, .-saxpy_branch

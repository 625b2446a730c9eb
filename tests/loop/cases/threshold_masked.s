# A mask, which no opcode can copy, outlives several iterations.
	.text
	.align 4
	.global threshold_masked
	.type threshold_masked, @function
threshold_masked:
	entry a1, 32
	# flixsched: noalias a2, a3, a5
	ivp_lv2nx8_i v4, a5, 0
	loopnez a4, .Lend
	ivp_lv2nx8_ip v0, a3, 64
	ivp_ltnx16 vb0, v0, v4
	ivp_muln_2xf32 v1, v0, v0
	ivp_sv2nx8t_ip v1, a2, 64, vb0
.Lend:
	retw.n
	.size threshold_masked, .-threshold_masked

# Four loads from one pointer, whose updates would take four cycles.
	.text
	.align 4
	.global max_of_four
	.type max_of_four, @function
max_of_four:
	entry a1, 32
	ivp_movvint8 v4, 0
	ivp_movvint8 v5, 0
	loopnez a4, .Lend
	ivp_lv2nx8_ip v0, a3, 64
	ivp_lv2nx8_ip v1, a3, 64
	ivp_lv2nx8_ip v2, a3, 64
	ivp_lv2nx8_ip v3, a3, 64
	ivp_maxnx16 v0, v0, v1
	ivp_maxnx16 v2, v2, v3
	ivp_maxnx16 v4, v4, v0
	ivp_maxnx16 v5, v5, v2
.Lend:
	ivp_maxnx16 v0, v4, v5
	ivp_sv2nx8_i v0, a2, 0
	retw.n
	.size max_of_four, .-max_of_four

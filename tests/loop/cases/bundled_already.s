# Packed by hand, down to the loop instruction, but not pipelined.
	.text
	.align 4
	.global bundled_already
	.type bundled_already, @function
bundled_already:
	entry a1, 32
	# flixsched: noalias a2, a3, a5
	{ loopnez.w15 a4, .Lend; movi a6, 7 }
	{ ivp_lv2nx8_ip v0, a3, 64; ivp_lv2nx8_ip v1, a5, 64 }
	{ nop; nop; ivp_mulnx16 wv0, v0, v1 }
	{ nop; ivp_packvrnx48 v0, wv0, a6 }
	ivp_sv2nx8_ip v0, a2, 64
.Lend:
	retw.n
	.size bundled_already, .-bundled_already

# Copies pass each sample down a delay line.
	.text
	.align 4
	.global fir_delay_line
	.type fir_delay_line, @function
fir_delay_line:
	entry a1, 32
	# flixsched: noalias a2, a3, a5
	ivp_lsrnx16_i v8, a5, 0
	ivp_lsrnx16_i v9, a5, 2
	ivp_lsrnx16_i v10, a5, 4
	ivp_movvint8 v1, 0
	ivp_movvint8 v2, 0
	movi a6, 15
	loopnez a4, .Lend
	ivp_lv2nx8_ip v0, a3, 64
	ivp_mulnx16 wv0, v0, v8
	ivp_mulanx16 wv0, v1, v9
	ivp_mulanx16 wv0, v2, v10
	ivp_movvv v2, v1
	ivp_movvv v1, v0
	ivp_packvrnx48 v3, wv0, a6
	ivp_sv2nx8_ip v3, a2, 64
.Lend:
	retw.n
	.size fir_delay_line, .-fir_delay_line

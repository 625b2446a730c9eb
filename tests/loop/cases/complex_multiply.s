# Offsets and relaxed increments, with one accumulator for two chains.
	.text
	.align 4
	.global complex_multiply
	.type complex_multiply, @function
complex_multiply:
	entry a1, 32
	# flixsched: noalias a2, a3, a5
	movi a6, 15
	loop a4, .Lend
	ivp_lv2nx8_i v0, a3, 0
	ivp_lv2nx8_i v1, a3, 64
	ivp_lv2nx8_i v2, a5, 0
	ivp_lv2nx8_i v3, a5, 64
	ivp_mulnx16 wv0, v0, v2
	ivp_mulsnx16 wv0, v1, v3
	ivp_packvrnx48 v4, wv0, a6
	ivp_sv2nx8_i v4, a2, 0
	ivp_mulnx16 wv0, v0, v3
	ivp_mulanx16 wv0, v1, v2
	ivp_packvrnx48 v4, wv0, a6
	ivp_sv2nx8_i v4, a2, 64
	addi a2, a2, 128
	addi a3, a3, 128
	addi a5, a5, 128
.Lend:
	retw.n
	.size complex_multiply, .-complex_multiply

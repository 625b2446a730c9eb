# The table of hazards; a call empties the pipeline between cases.
f:	mull a4, a2, a3
	add a5, a4, a4	#! H1: 'add' stalls 2 cycles waiting for a4 from 'mull'
	call0 g
	mull a4, a2, a3
	l32i a5, a4, 0	#! H1: stalls 5 cycles
	call0 g
	mull a4, a2, a3
	nop
	nop
	add a5, a4, a4
	call0 g
	l32i a4, a2, 0
	add a5, a4, a4	#! H2: stalls 1 cycle waiting
	call0 g
	l32i a4, a2, 0
	l32i a5, a4, 0	#! H2: stalls 4 cycles
	s32i a5, a2, 0
	call0 g
	l32i a4, a2, 0
	nop
	add a5, a4, a4
	call0 g
	ivp_sqzn v1, a4, vb0
	add a5, a4, a4	#! H3: stalls 8 cycles
	rur.fsr a4
	l32i a5, a4, 0	#! H3: stalls 11 cycles
	ivp_movab1 a4, vb0
	.rept 7
	nop
	.endr
	add a5, a4, a4	#! H3: stalls 1 cycle
	ivp_movab1 a4, vb0
	.rept 8
	nop
	.endr
	add a5, a4, a4
	ivp_movav32 a4, v0
	add a5, a4, a4	#! H4: stalls 8 cycles
	ivp_extrnx16 a4, v0, 1
	l32i a5, a4, 0	#! H4: stalls 11 cycles
	ivp_movav32 a4, v0
	.rept 8
	nop
	.endr
	add a5, a4, a4
	call0 g
	add a4, a2, a3
	l32i a5, a4, 0	#! stall: stalls 3 cycles
	add.a a4, a2, a3
	l32i a6, a4, 0
	add a4, a2, a3
	beqz a4, 1f	#! stall: stalls 1 cycle
1:	ivp_mulan_2xf32 v1, v2, v3
	ivp_addnx16 v4, v1, v1	#! stall: stalls 2 cycles
	ivp_addnx16 v4, v4, v4
	ivp_mulnx16 wv0, v4, v4
	ivp_mulanx16 wv0, v4, v4
	ivp_packlnx48 v0, wv0	#! stall: stalls 1 cycle
	call0 g

# A post-increment is ready at once, and a later write hides an earlier one.
	ivp_lv2nx8_ip v0, a2, 64
	ivp_lv2nx8_ip v1, a2, 64
	ivp_movav32 a4, v0
	movi a4, 0
	l32i a5, a4, 0
	call0 g

# One wait shortens the next.
	mull a4, a2, a3
	mull a5, a2, a3
	l32i a6, a4, 0	#! H1: stalls 4 cycles
	l32i a7, a5, 0
	call0 g

# A bundle waits for its latest operand.
	mull a4, a2, a3
	l32i a5, a2, 0
	{ l32i a6, a4, 0; nop; add a7, a5, a5 }	#! H1: stalls 4 cycles
	call0 g

	l32i a4, a2, 0
	add a5, a4, a4	# flixsched: allow H2
	l32i a4, a2, 0
	# flixsched: allow H1
	add a5, a4, a4	#! H2
	ivp_movav32 a4, v0
	call0 g
	add a5, a4, a4
	ret

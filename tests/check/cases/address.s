# options: -Wno-stall -Wno-H2
	.literal .Lhole, 0x60000000
	.literal .Lram, 0x00080000
	.literal .Lsymbol, table + 0x60000001
f:	movi a4, 0x402
	s32i a5, a4, 0	#! address: 0x00000402 through a4, which is misaligned for 4 bytes, so it traps
	s16i a5, a4, 0
	addi a4, a4, 2
	s32i a5, a4, 0
	ivp_lv2nx8_i v0, a4, 0	#! address: its low bits are ignored
	ivp_lsnx16_i v0, a4, 0
	ivp_la_pp u0, a4
	ivp_la2nx8_ip v0, u0, a4
	ivp_lsnx16_ip v0, a4, 2
	l32i a5, a4, 0	#! address: 0x00000446

	l32r a4, .Lhole
	l8ui a5, a4, 0	#! address: 0x60000000 through a4, which is unmapped
	l32r a4, .Lram
	l8ui a5, a4, 0
	addi a4, a4, -1
	l8ui a5, a4, 0	#! address: unmapped
	l8ui a5, a4, 1
	l32r a4, .Lsymbol
	l32i a5, a4, 0
	movi a4, 0x60000000
	l8ui a5, a4, 0	#! address: unmapped

# Two const16 make a constant, whatever was there.
	const16 a6, 9
	l8ui a5, a6, 0
	const16 a6, 0
	l8ui a5, a6, 0	#! address: 0x00090000
	const16 a6, table@h
	const16 a6, table@l
	l32i a5, a6, 0

# All slots read before any writes.
	movi a4, 0x400
	{ movi a4, 1; l32i a5, a4, 0 }
	call0 elsewhere
	l32i a5, a4, 0
	ret

paths:	movi a4, 2
	movi a6, 2
	beqz a2, 1f
	movi a4, 4
	movi a6, 2
1:	l32i a5, a4, 0
	l32i a5, a6, 0	#! address
	moveqz a6, a2, a3
	l32i a5, a6, 0
	ret

first_iteration:
	movi a4, 0x402
	loop a2, 1f
	s32i a5, a4, 0	#! address: 0x00000402
	addi a4, a4, 4
1:	movi a4, -1
2:	beqi a4, -1, 1f
	l32i a5, a4, 0
1:	mov a4, a3
	bnez a5, 2b
	ret

in_a_row:
	movi a4, 0
1:	addi a4, a4, 1
	bnei a4, 4, 1b
1:	l32i a5, a4, 0
	bnez a5, 1b
	ret

varies:	movi a4, 0
	movi a6, 1
	loop a2, 1f
	l8ui a5, a4, 0
	l16ui a5, a6, 0	#! address
	addi a4, a4, 1
1:	l32i a5, a4, 0
	ret

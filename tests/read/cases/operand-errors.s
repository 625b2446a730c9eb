	add A2, A3, A4
	add a2, a3
	add a2, a3, a16
	ret a0
	ivp_addnx16 v1, v2, vb3
	all4 b0, b9
	all4 b0, b8:b9:b11:b12
	addi a2, a3, a4
	addi a2, a3, nowhere
	l32i a2, a3, here
here:	s32i a2, a3, 1024
	l32i a2, a2, 1024
	addi a2, a2, 100000
	_movi a2, 100000
	srli a2, a3, 32
	beqi a2, 9, here
	bbci a2, here, here
	extui a2, a3, 20, 16
	movi a2, 0x100000000
	movi a2, a3
	j.l here
	adi a2, a3, 1
	my_tie_op a4, a5
	ivp_addexpnxf16 1, 2, 3
	ivp_addexpnxf16 1, 2, 3 # flixsched: allow operand

# options: -Wno-stall
	add a2, a3, a4
	add a2, a3, a4)	#! syntax
	ADD a2, a3, a4
	my_tie_op a4, a5	#! unknown-opcode
	add A2, A3, A4	#! operand
	add a2, a3	#! operand
	add a2, a3, v4	#! operand
	add a2, a3, a15
	add a2, a3, a16	#! operand
	s32i a2, a3, 1020
	s32i a2, a3, 1024	#! operand
	# flixsched: noalias a2, a3
	nop
	# flixsched: noalais a2, a3 #! annotation
	nop
	.rept 3
	nop
	.endr
	.rept 4000000000	#! limit
	nop
	.endr

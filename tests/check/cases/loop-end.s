# options: -Wno-stall
f:	loopnez a2, 1f
	addi a3, a3, 4
	call8 f	#! loop-end: 'call8' cannot end the body of 'loopnez'
1:	loopnez a2, 1f
	call8 f
	nop
1:	loop a2, 1f	#! loop-end: empty
1:	nop
	loopgtz a2, 1b	#! loop-end: backward
	nop
1:	loop a2, 1b	#! loop-end: backward
	loop a2, 1f
	isync	#! loop-end
1:	loop a2, 1f
	waiti 0	#! loop-end
1:	loop a2, 1f
	rsr a3, lcount	#! loop-end
1:	loop a2, 1f
	rsr a3, lbeg
1:	loop a2, 1f
	call8 f
	.byte 0x3d, 0xf0
1:	loop a2, 1f
	bnez a3, 1f
1:	{ loop.w15 a2, 1f; nop }
	.section .text.other, "ax"
	ret
	.text
	nop
	.section .text.other, "ax"
	ret
	.text
1:	loop a2, 1f
	beqz a3, 2f
	nop
2:	retw	#! loop-end
1:

	.macro	field name, size
\name:	.space	\size
	.endm
	.pushsection .text
	.struct	0
	field	width, 2
	.align	4
	field	pixels, 4
	middle = .
	field	stride, 4
size:
	.popsection
	.offset	8
	.org	64
next:	.word	0
	.text
f:	l16ui	a3, a2, width
	{ l32i a4, a2, pixels; l32i a5, a2, stride }
	.if	size == 12
	addi	a2, a2, size + middle
	.endif
	l32i	a2, a2, next
	ret

# A compiler puts a loop out of line, and branches to it.
	.text
	.align 4
	.global jumped_into
	.type jumped_into, @function
jumped_into:
	entry a1, 32
	movi a6, 0
	addx4 a7, a4, a3
	bnez a4, .Lloop
.Lout:
	mov a2, a6
	retw.n
.Lloop:
	l32i a8, a3, 0
	addi a3, a3, 4
	mull a8, a8, a8
	add a6, a6, a8
	bne a3, a7, .Lloop
	j .Lout
	.size jumped_into, .-jumped_into

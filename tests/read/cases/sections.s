	.literal_position
	.literal .LC0, 7, table + 4, g@PLT
	.global f
f:	l32r a2, .LC0 + 4
	.section .rodata.x, "a", @progbits
table:	.word f, .Lresume
	.previous
.Lresume:
	addi a2, a2, 1
	.pushsection ".text.cold", "ax"
.Lcold:	j .Lback
	.popsection
	beqz a2, .Lcold
.Lback:	nop
	.byte 1, 2, 3
	nop
	.align 16
	call0 g
	.local private
	.comm private, 6, 4
	.comm shared, 8
	.text 1
	.type g, @function
g:	call0 f
	.end
	this is not read

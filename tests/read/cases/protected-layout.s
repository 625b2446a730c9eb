	.global measured, relative, computed, switch, pointer, placed
measured: nop
.Lfrom:	add a2, a3, a4
.Lto:	movi a2, .Lto - .Lfrom
	ret
	.size measured, . - measured
relative: nop
	beqz a2, . + 6
	add a2, a3, a4
	sub a2, a3, a4
	ret
computed: movi a3, .Lsteps
	addx4 a3, a2, a3
	jx a3
.Lsteps: add a4, a4, a4
	ret
switch:	movi a3, .Ltable
	addx4 a2, a2, a3
	l32i a2, a2, 0
	add a2, a2, a3
	jx a2
.Ltable: .word .Lcase - .Ltable, .Lother - .Ltable
.Lcase:	nop
.Lother: ret
pointer: movi a2, switch
	mov a3, a2
	jx a3
	.section .vectors, "ax"
placed:	j measured
	.org 64
	ret
	.global short_table
short_table: jx a2
.Lshort: .byte .Lnear - .Lshort
	nop
.Lnear:	ret

# options: -I include -S COUNT=2
	.include "constants.inc"
	.macro pair first, second=a7, offset:req
	l32i \first, \second, \offset	# from the macro
	.endm
	.macro bytes values:vararg
	.byte \values
	.endm
	.macro countdown n
	.if \n == 0
	.exitm
	.endif
	addi a2, a2, \n
	countdown (\n - 1)
	.endm
	.macro maker name, op
	.macro \name reg
.L\name\()_\@: \op \reg, \reg, \reg
	.endm
	.endm
start:	pair a2, a3, 0 # on the use
	PAIR a2, , 4 + 4; bump a2
	pair offset=12 first=a4
	pair a5 a6 "16 + 4"
	countdown COUNT
	maker double, add
	double a3
	.purgem double
	maker double, xor
	double a4
	.set i, 0
	.rept COUNT + 1
	s32i a2, a3, i * WIDTH
	.set i, i + 1
	.endr
	.irp r, a4, a5 a6
	.irpc n, 12
	addi \r, \r, \n
	.endr
	.endr
	.irp empty
	nop\empty
	.endr
	.rept 0; never; .endr
	.ifdef start; movi a2, 1; .else; never; .endif
	.ifndef absent; movi a2, 2; .endif
	.if 0
	.if 1; never; .else; never; .endif
	.elseif COUNT > 5
	never
	.elseif COUNT
	movi a2, 3
	.else
	never
	.endif
	.ifc a2, a2; movi a2, 4; .endif
	.ifnes "a", "b"; movi a2, 5; .endif
	.ifb; movi a2, 6; .endif
	.iflt -1; .ifge 0; .ifeq 0; .ifle 1; never; .endif; movi a2, 7; .endif; .endif; .endif
	.data
here:	bytes 1, 2, 3
	.if . - here == 3
	.ascii ".endif; /* \\x */"
	.endif

	.macro inner reg
	add \reg, \reg, \reg
	.endm
	.macro outer reg:req
	.rept 1
	inner \reg
	.endr
	.endm
	outer v2
	outer
	outer a2, a3
	outer name=a2
	.macro inner
	.endm
	.macro 1 + 2
	.endm
	.if undefined
	.endif
	.rept -1
	.endr
	.else
	.endr
	.endm
	.exitm
	.include "absent.inc"
	.include "/dev/zero"
	still_read
	.if 1
	.rept 2

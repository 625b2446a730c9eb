# Shared sizes.
	.set WIDTH, 4
	.macro bump reg
	addi \reg, \reg, WIDTH
	.endm
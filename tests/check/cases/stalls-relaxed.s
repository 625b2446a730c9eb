# A relaxed line waits as its expansion does, and its own inner waits are no finding.
f:	movi a2, 0x100000
	add a6, a2, a2	#! H2: stalls 1 cycle waiting for a2 from 'movi'
	l32i a4, a3, 1024
	call0 g
	l32i a4, a3, 0
	addi a5, a5, 200
	l32i a6, a4, 0	#! H2: stalls 2 cycles
	call0 g

# The jump of a far branch runs only if the branch is taken.
	mull a4, a2, a2
	beq a2, a3, 1f
	l32i a5, a4, 0	#! H1: stalls 4 cycles
	.rept 100
	nop
	.endr
1:	l32i a5, a4, 0	#! H1: stalls 3 cycles
	ret

# The worst way in counts, on a taken edge or not.
taken:	l32i a4, a2, 0
	beqz a3, 1f
	nop
	nop
1:	l32i a5, a4, 0	#! H2: stalls 3 cycles
	ret

back:	loopnez a3, 1f
	l32i a5, a2, 0	#! stall: stalls 3 cycles waiting for a2 from 'addi'
	addi a2, a2, 4
1:	ret

branch:	nop
1:	add a5, a4, a5	#! H1: stalls 1 cycle
	mull a4, a2, a2
	bnez a3, 1b
	ret

# Only falling through to the end label iterates.
leaves:	loopnez a3, 1f
	add a5, a4, a4
	bnez a2, 2f
	ivp_movav32 a4, v0
	j 1f
2:	nop
1:	ret

# A merge of the two ways in would wait once for both results, and miss the second stall.
hidden:	beqz a2, 1f
	ivp_movav32 a4, v0
	j 2f
1:	ivp_movav32 a5, v0
2:	add a6, a4, a4	#! H4: stalls 7 cycles
	add a7, a5, a5	#! H4: stalls 7 cycles
	ret

# On the only path that has a5 in flight, the wait for a4 outlasts it.
absorbed:
	beqz a2, 1f
	ivp_movav32 a5, v0
	ivp_movav32 a4, v0
1:	add a6, a4, a4	#! H4: stalls 8 cycles
	add a7, a5, a5
	ret

# After the first iteration, the loop's own wait covers the load.
steady:	l32i a5, a2, 0
	loop a3, 1f
	l32i a6, a5, 0	#! H2: stalls 3 cycles
1:	ret

	.global one, two
one:	mull a4, a2, a2
	j two
two:	add a5, a4, a4	#! H1: stalls 1 cycle
	ret

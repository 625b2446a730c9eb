# options: -Wno-stall -Wno-H2
	.global within, over, loops, rotated
within:	# flixsched: budget 5
	beqz a2, 1f
	l32i a4, a2, 0
	add a5, a4, a4
1:	ret

over:	# flixsched: budget 4 #! budget: takes 5 cycles on its longest path
	beqz a2, 1f
	l32i a4, a2, 0
	add a5, a4, a4
1:	ret

loops:	entry a1, 32
	# flixsched: budget 5
	loopnez a3, 1f
	l32i a5, a2, 0
	addi a2, a2, 4
1:	nop
	# flixsched: budget 4 #! budget: takes 5 cycles an iteration
	loopnez a3, 1f
	l32i a5, a2, 0
	addi a2, a2, 4
1:	nop
	# flixsched: budget 3
1:	addi a3, a3, -1
	bnez a3, 1b
	# flixsched: budget 2 #! budget: takes 3 cycles
1:	addi a3, a3, -1
	bnez a3, 1b
	# flixsched: budget 9 #! annotation
	nop
	retw

rotated:
	j 2f
	# flixsched: budget 1 #! budget: takes 2 cycles
1:	nop
2:	bnez a3, 1b
	ret

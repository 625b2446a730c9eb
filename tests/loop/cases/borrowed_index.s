# No register is free, so the index, which only the branch reads, is the counter.
	.text
	.align 4
	.global borrowed_index
	.type borrowed_index, @function
borrowed_index:
	entry a1, 32
	# flixsched: reserve a8-a15
	movi a2, 0
	beqz a4, 2f
	addi a4, a4, -1
1:
	l8ui a6, a3, 0
	addi a3, a3, 1
	mull a7, a6, a6
	add a2, a2, a7
	addi a4, a4, -1
	bnei a4, -1, 1b
2:
	retw.n
	.size borrowed_index, .-borrowed_index

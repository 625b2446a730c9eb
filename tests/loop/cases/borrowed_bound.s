# No register is free, so the bound does the counting.
	.text
	.align 4
	.global borrowed_bound
	.type borrowed_bound, @function
borrowed_bound:
	entry a1, 32
	# flixsched: reserve a8-a15
	movi a2, 0
	beqz a4, 2f
	add a4, a4, a3
1:
	l8ui a6, a3, 0
	addi a3, a3, 1
	mull a7, a6, a6
	add a2, a2, a7
	bne a3, a4, 1b
2:
	retw.n
	.size borrowed_bound, .-borrowed_bound

# Each iteration loads what the one before the last stored.
	.text
	.align 4
	.global prefix_sums
	.type prefix_sums, @function
prefix_sums:
	entry a1, 32
	loopnez a4, .Lend
	l32i a6, a2, 0
	l32i a7, a2, 8
	mull a7, a7, a7
	add a6, a6, a7
	s32i a6, a2, 8
	addi a2, a2, 4
.Lend:
	retw.n
	.size prefix_sums, .-prefix_sums

# An index, scaled for each array, and a count that runs down.
	.text
	.align 4
	.global dot_counted
	.type dot_counted, @function
dot_counted:
	entry a1, 32
	movi a6, 0
	movi a7, 0
.Ltop:
	addx4 a8, a6, a3
	l32i a8, a8, 0
	addx4 a9, a6, a5
	l32i a9, a9, 0
	mull a8, a8, a9
	add a7, a7, a8
	addi a6, a6, 1
	blt a6, a4, .Ltop
	mov a2, a7
	retw.n
	.size dot_counted, .-dot_counted

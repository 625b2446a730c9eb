# The count is still needed afterwards, and the end label is numeric.
	.text
	.align 4
	.global sum_words
	.type sum_words, @function
sum_words:
	movi a6, 0
	loopnez a4, 1f
	l32i a7, a3, 0
	addi a3, a3, 4
	add a6, a6, a7
1:
	add a2, a6, a4
	ret.n
	.size sum_words, .-sum_words

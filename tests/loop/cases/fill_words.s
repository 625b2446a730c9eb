# The branch must see the new pointer, and no store can take an offset of -4.
	.text
	.align 4
	.global fill_words
	.type fill_words, @function
fill_words:
	addx4 a4, a4, a2
1:
	s32i a5, a2, 0
	addi a2, a2, 4
	bltu a2, a4, 1b
	ret.n
	.size fill_words, .-fill_words

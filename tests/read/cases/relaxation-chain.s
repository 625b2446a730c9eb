# The second branch is far, and its growth puts the first out of reach too; the third just reaches.
	beq a2, a3, 1f
	beq a2, a3, 2f
	.space 125
1:	beq a2, a3, 3f
	.space 128
3:	ret
2:	ret

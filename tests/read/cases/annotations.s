# flixsched: reserve v30-v31
	.global f, g
# flixsched: budget 40
f:	entry a1, 32 # flixsched: noalias a2, a3
	l32i a5, a2, 0 # mine # flixsched: allow H2, stall # why
	// flixsched: allow h1
	add a5, a5, a5
	{ l32i a5, a2, 0 /* flixsched: allow address */
	  nop }
	nop; nop # flixsched: allow stream
	# flixsched loop: 2 cycles an iteration
	# flixsched: trips 4
	# flixsched: budget 3
	loopnez a4, 1f
	addi a2, a2, 4
1:	# flixsched: trips 2
	addi a4, a4, -1
	bnez a4, 1b
	retw
g:	# flixsched: reserve a8 wv3
	ret # flixsched on this core is prose

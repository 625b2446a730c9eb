# Scalar loops of each kind that is pipelined: closed by each comparison, counted down, and counted
# by the hardware with and without a least count.
	.text
	.global scale, sum_down, running_max, square_some
	.type scale, @function
scale:
	# flixsched: noalias a2, a3
	movi a6, 3
.Lscale:
	l32i a5, a3, 0
	addi a3, a3, 4
	mull a5, a5, a6
	s32i a5, a2, 0
	addi a2, a2, 4
	bltu a3, a4, .Lscale
	ret

	.type sum_down, @function
sum_down:
	movi a4, 0
	beqz a3, .Lsummed
	movi a6, 5
.Lsum:
	l16si a5, a2, 0
	addi a2, a2, 2
	mull a5, a5, a6
	addi a3, a3, -1
	add a4, a4, a5
	bnez a3, .Lsum
.Lsummed:
	mov a2, a4
	ret

	.type running_max, @function
running_max:
	loopgtz a3, .Lmaxed
	l32i a5, a2, 0
	mull a5, a5, a5
	max a4, a4, a5
	s32i a4, a2, 0
	addi a2, a2, 4
.Lmaxed:
	ret

	.type square_some, @function
square_some:
	# flixsched: noalias a2, a3
	# flixsched: trips 8
	loop a4, .Lsquared
	l8ui a5, a3, 0
	addi a3, a3, 1
	mull a5, a5, a5
	s16i a5, a2, 0
	addi a2, a2, 2
.Lsquared:
	ret

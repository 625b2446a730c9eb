	.global sum_list
	.type sum_list, @function
sum_list:
	entry a1, 32
	l32i a2, a2, 0
	# flixsched: budget 6
	loopnez a3, .Lend
	l32i a2, a2, 0
	l32i a5, a2, 4
	add a4, a4, a5
.Lend:
	movi a6, 100000
	add a2, a4, a6
	retw.n

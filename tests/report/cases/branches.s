	.global scan
	.type scan, @function
scan:
	j .Ltest
	# flixsched: budget 12
.Lbody:
	l32i a5, a2, 0
	bltz a5, .Lskip
	mull a4, a4, a5
	addi a4, a4, 1
.Lskip:
	addi a2, a2, 4
.Ltest:
	bne a2, a3, .Lbody
	ret

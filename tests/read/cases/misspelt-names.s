f:	loopnez	a2, end_of_lop
	beqz	a3, .Lskpi
	l32r	a4, .LC9
	rsr	a2, epc9
.Lskip:	nop
end_of_loop:
	call8	elsewhere
	j	elsewhere

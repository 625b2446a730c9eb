# options: -b
	l32i a4, a2, 0
	MY_TIE_OP  a4 , a5, .Lnamed
	my_tie_op # flixsched: allow unknown-opcode
	.vendor_note 1, 2
	nop
.Lnamed: ret

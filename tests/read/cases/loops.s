	loopnez a2, .Lend
	beqz a3, .Lcontinue
	addi a3, a3, 1
.Lcontinue: nop
.Lend:	loop a2, 1f
1:	loop a2, 1b
	{ loopgtz a2, 2f; nop }
	addi a4, a4, 1
2:

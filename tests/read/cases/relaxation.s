	movi a2, 100000
	l32i a4, a3, 1024
	addi a5, a5, 200
	addi a5, a5, 512
	addi a5, a6, 100000
	srli a2, a3, 16
	slli a2, a3, 0
	movi.n a2, 96
	movi.n a2, 4096
	s32i.n a2, a3, 64
	beqi a2, 0, 1f
	beqz.n a2, 1f
1:	beqz.n a2, .Lmiddle
	bnez.n a2, .Lfar
	beq a2, a3, .Lmiddle
	loopnez a2, .Lfar
	beqz a2, external
	.begin longcalls
	call8 external
	call8 .Lfar
	.end longcalls
	call8 external
	.space 200
.Lmiddle: .space 4000
.Lfar:	ret

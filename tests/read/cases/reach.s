.Lpool:	.word 1
	l32r a2, .Lpool
	l32r a2, .Llater
	_beqz a2, .Lmiddle
	{ beqz a2, .Lmiddle; nop }
	{ beqz a2, .Lfar; nop }
	j .Lfar
	j.l .Lfar, a8
.Llater: .word 2
	.space 3000
.Lmiddle: .space 140000
.Lfar:	ret

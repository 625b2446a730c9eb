	add a2 a3 a4
	addi a2, a3, (1 +
	addi a2, a3, 09
	addi a2, a3, 1 / 0
	movi a2, 0x10000000000000000
	movi a2, f@middle
	12 monkeys
	?
twice: nop; twice:
	j 7b
	j 8f
	.word "text"
	.ascii 5
	.ascii "open
	.alignn 4
	.align 3
	.space
	.set 3, 4
	.set twice, 4
	.equiv once, 1; .equiv once, 2
	.set ring, round; .set round, ring
	.fill later
	.begin no-such
	.end no-transform
	.popsection
	.float 1.5, one
	.error "unsupported\tcore"
	.incbin "absent.bin"
	.data; .word 1, 2; .org 4
	ret /* open

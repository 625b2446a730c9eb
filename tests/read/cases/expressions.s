	.set four, 4
	.equ eight, four * 2
big = 1 << 11
	movi a2, (1 << 4) + 3
	movi a2, 0xfffffffc
	movi a2, 'a'
	movi a2, ';
	movi a2, 1 + 2 & 6
	movi a2, big - 1
	l32i a2, a3, later
	extui a2, a3, later, four
	const16 a2, 0x12345678@h
	const16 a2, 0x12345678@l
	const16 a2, table + 16@H
	const16 a2, table@l
	const16 a2, table@h+11
	const16 a2, table@l-8+2
	const16 a2, 0x1ffff@h + 1
	movi a2, table + eight
	movi a2, length
	.set four, 5
	movi a2, four
	.set place, table
	.set place, place + 4
	movi a2, place
	.set later, 8
	.data
table:	.ascii "abc"
length = . - table

	.data
	.byte 1, -1, 'z', '\n', 017, 0b101, 0x1F, 10UL
	.short 0x1234, -2
	.balign 8, 0xee
	.word 1 + 2 * 3, 1 + 2 << 3, 6 | 1 + 1, 7 ^ 2 & 6, 5 ! 3, -7 / 2, -7 % 2, ~0, !0, !5
	.long 1 < 2, 2 <= 1, 1 == 1, 1 != 1, 1 <> 2, 1 && 2, 0 || 0, 2 == 1 + 1, [1 + 1] * 2
	.quad -1 >> 60, 0x123456789abcdef0
	.ascii "a;b#c{\"\\", "\101\x42\n"
	.asciz "one" "two", ""
	.uleb128 0, 127, 128, 624485
	.sleb128 -1, 63, 64, -65, -123456
	.p2align 2
	.float 1.5, -0.1, 0f2e3
	.double 3.141592653589793
	.space 3, 7
	.zero 5
	.fill 2, 3, 0x010203
	.balignw 16, 0xabcd
	.balign 256, 1, 8
start:	.word . - start, . - start, end - start
end:	.org start + 16, 9
	.incbin "include/constants.inc", 2, 4

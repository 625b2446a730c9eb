	.macro load to
	l32i \to, a2, 0
	.endm
	.macro use
	load a3
	add a4, a3, a3
	.endm
	{ load a3; load a4 }
	use # flixsched: allow H2
	load a5 # flixsched: noalias a2, a5
	ret

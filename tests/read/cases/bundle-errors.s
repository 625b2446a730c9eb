	{ add a2, a3, a4; inside: nop }
	{ add a2, a3, a4; .align 4; nop }
	{ nop; F0; nop }
	{ }
	}
	{ add a2, a3,; sub a2, a3, (a4 }
	{ movi a2, 100000; nop }
	{ add a2, a3, a4
after:	{ nop; nop }
	{ nop

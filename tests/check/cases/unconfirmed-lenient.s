	{ F11; l32i a6, a2, 0; nop; nop; nop; nop }
	ivp_salign_i u1, a2, 0

# options: --strict -Wno-stream
	{ l32i a4, a2, 0; l32i a5, a2, 4 }
	{ F11; l32i a6, a2, 0; nop; nop; nop; nop }	#! unconfirmed: 'l32i' in slot 0 of F11 is likely
	{ l32i a6, a2, 0; nop; nop; nop; nop }
	extui a7, a3, 0, 4
	{ extui a7, a3, 0, 4; nop }	#! unconfirmed: likely
	{ extui a7, a3, 0, 4; nop }	# flixsched: allow unconfirmed
	ivp_l2au2nx8_ip v0, u0, a2	#! unconfirmed: likely
	ivp_salign_i u1, a2, 0	#! unconfirmed: is a guess

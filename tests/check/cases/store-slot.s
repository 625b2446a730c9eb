	{ s32i a4, a2, 0; l32i a5, a3, 0 }
	{ l32i a5, a3, 0; s32i a4, a2, 0 }	#! store-slot: 's32i' is in slot 1
	{ nop; nop; nop; ivp_sv2nx8_i v0, a2, 0 }	#! store-slot: slot 3
	{ ivp_scatternx16t v1, a3, v2, vb0; nop }
	{ nop; ivp_scatternx16t v1, a3, v2, vb0 }	#! store-slot

# F4 stores no vector, and F11 nothing.
	{ F4; s32i a4, a2, 0; nop; nop; nop }
	{ F4; ivp_sapos_fp u0, a2; nop; nop; nop }
	{ F4; ivp_sv2nx8_i v0, a2, 0; nop; nop; nop }	#! store-slot: slot 0 of F4
	{ F3; s32i a4, a2, 0; nop; nop; nop; nop }
	{ F11; s32i a4, a2, 0; nop; nop; nop; nop }	#! store-slot: slot 0 of F11
	{ ivp_sv2nx8_i v0, a2, 0; ivp_maxnxf16 v4, v2, v3; nop; nop; nop }	#! store-slot: F11

# These only look like stores.
	{ nop; nop; nop; ivp_srainx16 v5, v1, 2 }
	{ nop; nop; nop; ivp_seq2nx8 v6 }

# The slot can store, though not with this opcode.
	{ s32nb a4, a2, 0; nop }	#! slot

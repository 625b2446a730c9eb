# options: -Wno-stall
	{ movi a4, 1; movi a5, 2 }
	{ movi a4, 1; movi a4, 2 }	#! double-write: 'movi' and 'movi' both write a4
	{ ivp_lv2nx8_ip v0, a2, 64; ivp_lv2nx8_i v1, a2, 0 }
	{ ivp_lv2nx8_ip v0, a2, 64; ivp_lv2nx8_ip v1, a2, 64 }	#! double-write: a2
	{ ssai 1; nop; ssai 2 }	#! double-write: SAR
	ivp_dselnx16 v6, v7, v1, v2, v3
	ivp_dselnx16 v6, v6, v1, v2, v3	#! double-write: writes v6 twice

# Sticky flags may be set twice, and all slots read before any writes.
	{ nop; nop; ivp_muln_2xf32 v4, v1, v2; ivp_muln_2xf32 v5, v1, v2 }
	{ or a2, a3, a3; nop; and a3, a2, a2 }
	{ add a6, a7, a8; nop; sub a7, a6, a8 }
	callx0 a0

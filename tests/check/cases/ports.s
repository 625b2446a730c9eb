# options: -Wno-stale-read -Wno-stall -Wno-H2 -Wno-stream
	{ l32i a4, a2, 0; l32i a5, a2, 4; nop; nop }
	{ l32i a4, a2, 0; l32i a5, a2, 4; l32i a6, a2, 8; nop }	#! memory-ports: 3 memory accesses
	{ s32i a4, a2, 0; l32i a5, a2, 4 }
	{ s32i a4, a2, 0; s32i a5, a2, 4 }	#! memory-ports: 2 stores
	{ ivp_l2au2nx8_ip v0, u0, a2; nop }
	{ ivp_l2au2nx8_ip v0, u0, a2; l32i a5, a3, 4 }	#! memory-ports: 3 memory accesses

# 1 + 4 + 3 + 3 reads; the accumulator's does not count.
	{ ivp_sv2nx8_i v0, a2, 0; nop; ivp_mulpanx16 wv0, v3, v2, v1, v0; ivp_dselnx16 v8, v9, v1, v2, v4; ivp_addnx16t v10, v1, v2, vb0 }
	{ nop; nop; ivp_mulpanx16 wv0, v3, v2, v1, v0; ivp_dselnx16t v8, v9, v1, v2, v4, vb0; ivp_addnx16 v10, v1, v2 }
	{ ivp_sv2nx8_i v0, a2, 0; nop; ivp_mulpanx16 wv0, v3, v2, v1, v0; ivp_dselnx16t v8, v9, v1, v2, v4, vb0; ivp_addnx16 v10, v1, v2 }	#! read-ports: 12 vector reads

	{ nop; ivp_maxnxf16 v4, v1, v2; nop; ivp_addnx16 v6, v1, v2; ivp_addnx16 v7, v1, v2 }
	{ nop; ivp_maxnxf16 v4, v1, v2; ivp_addnx16 v5, v1, v2; ivp_addnx16 v6, v1, v2; ivp_addnx16 v7, v1, v2 }	#! write-ports: 4 vector writes at stage 11
	{ ivp_lv2nx8_i v5, a2, 0; ivp_maxnxf16 v4, v1, v2; nop; ivp_addnx16 v6, v1, v2; ivp_addnx16 v7, v1, v2 }
	{ nop; nop; ivp_mulanx16 wv0, v1, v2; ivp_mulanx16 wv1, v1, v2 }	#! write-ports: 2 accumulator

	{ beqz.w15 a2, 1f; movi a3, 0 }
	{ beqz.w15 a2, 1f; bnez.w15 a3, 1f }	#! control: 2 control transfers
1:	ret

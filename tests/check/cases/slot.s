# options: -Wno-stale-read
	{ ivp_lv2nx8_i v0, a2, 0; ivp_lv2nx8_i v1, a3, 0; ivp_mulanx16 wv0, v2, v3; ivp_addnx16 v4, v2, v3 }
	{ nop; nop; ivp_addnx16 v4, v2, v3; ivp_mulanx16 wv0, v2, v3 }	#! slot: 'ivp_mulanx16' is in slot 3, but takes only slot 2
	{ nop; nop; ivp_mulan_2xf32 v5, v2, v3 }
	{ nop; nop; nop; ivp_mulan_2xf32 v6, v2, v3 }
	{ nop; ivp_mulan_2xf32 v7, v2, v3 }	#! slot: slot 2 or 3
	{ nop; nop; nop; nop; nop }
	{ nop; nop; nop; nop; nop; nop }	#! slot: no format has 6 slots
	{ memw; nop }	#! slot: cannot share a bundle

# A lone operation is padded.
	{ memw }
	ivp_mulanx16 wv0, v2, v3
	{ ivp_mulanx16 wv0, v2, v3 }
	{ N1; ivp_mulanx16 wv0, v2, v3 }
	{ N2; ivp_mulanx16 wv0, v2, v3 }	#! slot: no slot in N2

# A named format must itself admit the bundle.
	{ n2; l32i a6, a2, 0; l32i a7, a2, 4 }
	{ F0; l32i a6, a2, 0; l32i a7, a2, 4 }	#! slot: F0 has 4 slots
	{ F0; l32i a6, a2, 0; l32i a7, a2, 4; nop; nop }
	{ N0; l32i a6, a2, 0; l32i a7, a2, 4; nop; nop }	#! slot: names N0

# In braces, narrow forms and plain branches are widened, unless they are marked.
	{ l32i.n a6, a2, 0; mov a7, a3 }
	{ _l32i.n a6, a2, 0; nop }	#! slot
	{ beqz a2, 1f; nop }
	{ nop; beqz a2, 1f }	#! slot: takes only slot 0
1:	ret

# The finding is on the operation's own line.
	{
	nop
	ivp_mulanx16 wv1, v2, v3	#! slot
	}

# Nothing is added to the reader's error.
	{ nop; ivp_mulanx16 wv1, v2; nop; nop; nop; nop }	#! operand

# options: --read-ports 3 --write-ports 1
	{ ivp_sv2nx8_i v0, a2, 0; nop; nop; ivp_addnx16 v4, v1, v2 }
	{ nop; nop; nop; ivp_addnx16 v5, v1, v2; ivp_addnx16 v6, v1, v2 }	#! read-ports: the limit is 3
	{ ivp_lv2nx8_i v7, a2, 0; ivp_lv2nx8_i v8, a3, 0 }	#! write-ports: the limit is 1
	ivp_mulqa2n8xr8 wv0, v3, v2, v1, v0, pr0	#! read-ports

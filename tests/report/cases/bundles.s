	.global rows
	.type rows, @function
rows:
	entry a1, 32
.Lrow:
	loop a4, .Lend
	{ ivp_lv2nx8_ip v0, a2, 64; ivp_lv2nx8_ip v1, a3, 64; ivp_mula2nx8 wv0, v0, v1; nop }
.Lend:
	ivp_packl2nx24 v2, wv0
	{ ivp_sv2nx8_ip v2, a5, 64; addi a6, a6, -1 }
	bnez a6, .Lrow
	retw.n

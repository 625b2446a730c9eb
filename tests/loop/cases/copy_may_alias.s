# With no promise about the pointers, each load waits for the store before it.
	.text
	.align 4
	.global copy_may_alias
	.type copy_may_alias, @function
copy_may_alias:
	entry a1, 32
	loopnez a4, .Lend
	ivp_lv2nx8_ip v0, a3, 64
	ivp_muln_2xf32 v0, v0, v0
	ivp_sv2nx8_ip v0, a2, 64
.Lend:
	retw.n
	.size copy_may_alias, .-copy_may_alias

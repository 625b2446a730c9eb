# options: -Wno-stall
	.macro chain w, to
	ivp_mulnx16 \w, v0, v1
	ivp_mulanx16 \w, v2, v3
	ivp_packlnx48 \to, \w
	.endm

four:	chain wv0, v4
	chain wv0, v5
	chain wv1, v6
	chain wv2, v7
	ret

five:	chain wv0, v4
	chain wv1, v5
	chain wv2, v6
	chain wv3, v7
	ivp_mulnx16 wv0, v0, v1	#! H5: reuses wv0 and cannot overlap the chain of 'ivp_mulnx16'
	ivp_packlnx48 v8, wv0
	ret

# The fifth uses the first's result, through a copy and only as it accumulates.
dependent:
	chain wv0, v4
	chain wv1, v5
	chain wv2, v6
	chain wv3, v7
	ivp_movvv v9, v4
	ivp_mulnx16 wv0, v0, v1
	ivp_mulanx16 wv0, v9, v1
	ivp_packlnx48 v8, wv0
	ret

# Storing a result through a pointer does not make what is loaded through it next depend on it.
pointer:
	chain wv0, v4
	ivp_sv2nx8_ip v4, a2, 64
	chain wv1, v5
	chain wv2, v6
	chain wv3, v7
	ivp_lv2nx8_i v9, a2, 0
	ivp_mulnx16 wv0, v9, v1	#! H5
	ivp_packlnx48 v8, wv0
	ret

two_blocks:
	chain wv0, v4
	chain wv1, v5
	beqz a2, 1f
	chain wv2, v6
	chain wv3, v7
	chain wv0, v8
1:	ret

# A chain that only passes through a block holds its accumulator there.
entering:
	ivp_mulnx16 wv3, v0, v1
	beqz a2, 1f
	chain wv0, v4
	chain wv1, v5
	chain wv2, v6
	ivp_mulnx16 wv0, v0, v1	#! H5
	ivp_packlnx48 v8, wv0
1:	ivp_packlnx48 v9, wv3
	ret

overwritten:
	ivp_mulnx16 wv0, v0, v1
	ivp_mulanx16 wv0, v2, v3
	ivp_mul2nx8 wv0, v0, v1	#! H5: 'ivp_mul2nx8' starts a chain in wv0 before the sum of the chain of 'ivp_mulanx16' is read
	ivp_packlnx48 v4, wv0
	ret

after_loop:
	ivp_mulnx16 wv1, v0, v1
	loop a2, 1f
	ivp_mulanx16 wv1, v2, v3
1:	ivp_mulnx16 wv1, v0, v1	#! H5: before the sum
	ivp_packlnx48 v4, wv1
	ret

# Read in the very bundle that overwrites it, as a pipelined loop does.
pipelined:
	ivp_mulnx16 wv0, v0, v1
	loop a2, 1f
	{ nop; ivp_packlnx48 v4, wv0; ivp_mulnx16 wv0, v0, v1; nop }
1:	ivp_packlnx48 v4, wv0
	ret

# Read on one path, or perhaps by a callee.
guarded:
	ivp_mulnx16 wv0, v0, v1
	beqz a2, 1f
	ivp_packlnx48 v4, wv0
1:	ivp_mulnx16 wv0, v0, v1
	call0 elsewhere
	ivp_mulnx16 wv0, v0, v1
	ret

# options: -Wno-stall -Wno-H2
	.global stale, argument, earlier, one_path, carried, saves, windowed, reserved, caller
stale:	{ ivp_lv2nx8_i v8, a2, 0; nop; nop; ivp_addnx16 v9, v8, v0 }	#! stale-read: 'ivp_addnx16' reads v8 before 'ivp_lv2nx8_i'
	{ l32i a8, a2, 0; nop; add a9, a8, a3 }	#! stale-read: a8
	{ l32i a8, a2, 0; nop; add a9, a8, a3 }
	{ ssai 3; nop; sll a4, a5 }	#! stale-read: SAR
	ret

argument:
	{ ivp_lv2nx8_i v1, a2, 0; nop; nop; ivp_addnx16 v9, v1, v0 }
	{ l32i a7, a2, 0; nop; add a9, a7, a3 }
	ret

earlier:
	movi a8, 0
	{ l32i a8, a2, 0; nop; add a9, a8, a3 }
	call0 elsewhere
	{ l32i a10, a2, 0; nop; add a9, a10, a3 }
	ret

one_path:
	beqz a2, 1f
	movi a8, 0
1:	{ l32i a8, a2, 0; nop; add a9, a8, a3 }
	ret

# The bundle's own write reaches it over the back edge.
carried:
	loop a3, 1f
	{ l32i a8, a2, 0; nop; add a9, a8, a3 }
1:	ret

saves:	{ s32i a12, a1, 0; movi a12, 0 }
	ret

windowed:
	entry a1, 32
	{ s32i a12, a1, 0; movi a12, 0 }	#! stale-read: a12
	retw

reserved:
	# flixsched: reserve v20
	{ ivp_lv2nx8_i v20, a2, 0; nop; nop; ivp_addnx16 v9, v20, v0 }
	ret

# A subroutine has no convention.
caller:	call0 1f
	ret
	.align 4
1:	{ l32i a8, a2, 0; nop; add a9, a8, a3 }
	ret

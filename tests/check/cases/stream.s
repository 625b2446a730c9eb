# options: -Wno-stall
unprimed:
	ivp_la_pp u1, a3
	loopnez a4, 1f
	ivp_la2nx8_ip v0, u0, a3	#! stream: u0, which was never primed
	ivp_la2nx8_ip v1, u0, a3
	ivp_sa2nx8_ip v0, u2, a2	#! stream: u2, which was never primed
1:	ivp_sapos_fp u2, a2
	ret

sound:	ivp_la_pp u0, a3
	ivp_zalign u1
	loopnez a4, 1f
	{ ivp_sa2nx8_ip v0, u1, a2; ivp_la2nx8_ip v0, u0, a3 }
1:	ivp_sapos_fp u1, a2
	ivp_sa2nx8_ip v0, u1, a2
	ivp_sapos_fp u1, a2
	ret

unflushed:
	ivp_zalign u1
	loopnez a4, 1f
	ivp_sa2nx8_ip v0, u1, a2
1:	ivp_sapos_fp u0, a2
	ret	#! stream: before u1 is flushed, so the last bytes of 'ivp_sa2nx8_ip' are lost

early_return:
	ivp_zalign u1
	bnez a4, 1f
	ret
1:	ivp_sa2nx8_ip v0, u1, a2
	beqz a5, 2f
	ivp_sapos_fp u1, a2
	ret
2:	ret	#! stream

restarted:
	ivp_zalign u1
	ivp_sa2nx8_ip v0, u1, a2
	ivp_zalign u1	#! stream: are lost
	ret

primed_on_one_path:
	beqz a4, 1f
	ivp_la_pp u0, a3
1:	beqz a4, 1f
	ivp_la2nx8_ip v0, u0, a3
1:	ret

# A stream may go on in a copy of its register, or be flushed from either.
copied:	ivp_zalign u1
	ivp_sa2nx8_ip v0, u1, a2
	ivp_malign u2, u1
	ivp_la_pp u1, a3
	ivp_sa2nx8_ip v0, u2, a2
	ivp_malign u3, u2
	ivp_sapos_fp u2, a2
	ret

swapped:
	ivp_zalign u1
	ivp_la_pp u0, a3
	ivp_sa2nx8_ip v0, u1, a2
	{ ivp_malign u1, u0; ivp_malign u0, u1 }
	ivp_sapos_fp u0, a2
	ret

copied_and_lost:
	ivp_malign u0, u3
	ivp_la2nx8_ip v0, u0, a3	#! stream: never primed
	ivp_zalign u1
	ivp_sa2nx8_ip v0, u1, a2
	ivp_malign u2, u1
	ret	#! stream

spilled:
	ivp_zalign u1
	ivp_sa2nx8_ip v0, u1, a2
	ivp_salign_i u1, a5, 0
	ivp_lalign_i u2, a5, 0
	ivp_sa2nx8_ip v0, u2, a2
	ivp_sapos_fp u2, a2
	ret

# A subroutine carries on its caller's stream.
caller:	ivp_zalign u1
	call0 helper
	ivp_sapos_fp u1, a2
	ret
	.align 4
helper:	ivp_sa2nx8_ip v0, u1, a2
	ret

	.global reserved
reserved:
	# flixsched: reserve u3
	ivp_sa2nx8_ip v0, u3, a2
	ret

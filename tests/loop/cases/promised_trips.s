# The promise removes the guard.
	.text
	.align 4
	.global promised_trips
	.type promised_trips, @function
promised_trips:
	entry a1, 32
	# flixsched: noalias a2, a3, a5
	addi a4, a4, 8
	# flixsched: trips 8
	loop a4, .Lend
	ivp_lv2nx8_ip v0, a3, 64
	ivp_lv2nx8_ip v1, a5, 64
	ivp_addnx16 v0, v0, v1
	ivp_sv2nx8_ip v0, a2, 64
.Lend:
	retw.n
	.size promised_trips, .-promised_trips

# In place through two pointers that the block ahead relates.
	.text
	.align 4
	.global scale_two_pointers
	.type scale_two_pointers, @function
scale_two_pointers:
	entry a1, 32
	ivp_lv2nx8_i v1, a5, 0
	mov a6, a2
	loopnez a4, .Lend
	ivp_lv2nx8_ip v0, a6, 64
	ivp_muln_2xf32 v0, v0, v1
	ivp_addn_2xf32 v0, v0, v1
	ivp_sv2nx8_ip v0, a2, 64
.Lend:
	retw.n
	.size scale_two_pointers, .-scale_two_pointers

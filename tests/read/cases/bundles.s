{ l32i a2,a3,0; nop; add a4,a5,a6 }
{l32i a2,a3,0;;movi a4,1;}
.L3: { f0; s32i.n a2, a3, 64; nop; nop; mov a4, a5 }
 {	# format F0
	l32i	a2,a3,0		#[4] @12,7
	nop	/* { ; } */
	add	a4,a5,a6		// interlock }
 }
{l32i a2,a3,0   # braces may share a line with operations
 movi a4,1}
{ ivp_addnx16 v3, v1, v2 } { movi a2, 100000 }
{ beqz.n a2, .L3; movi a3, 1 }
	ADD $a2, sp, a4; all4 b4, b8:b9:b10:b11; all8 b0, b8
	rsr a2, SAR; wsr.sar a2; syscall; simcall 3
	bbsi.l a2, 31, .L3
	j.l .L3, a8

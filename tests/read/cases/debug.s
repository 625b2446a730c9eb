	.type f, @function
f:
.LFB0:	.cfi_startproc
	.file 1 "a;b.c"
	.loc 1 1 43 view -0
	addi sp, sp, -32
	.cfi_def_cfa_offset 32 # the frame
.LCFI0:
.LVL1:
	.file 2 "b.h"
	.loc 2 7 5 /* inner */ is_stmt 0 view .LVU1
	s32i a0, sp, 28
.LEHB0:	call0 g
.LEHE0:
.LVL2:	ret
.LFE0:	.cfi_endproc
	.section .debug_info, "", @progbits
	.4byte .LVL1, .LFE0 - .LFB0, .LVL2 - 1
	.section .debug_frame, "", @progbits
	.4byte .LCFI0 - .LFB0
	.section .gcc_except_table, "a", @progbits
	.uleb128 .LEHE0 - .LEHB0

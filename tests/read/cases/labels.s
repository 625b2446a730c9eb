	.type f$constprop$0, @function
f$constprop$0: second : third:
1:	beqz a2, 1f
	bnez a3, 1b
1:	j 01b
	.set alias, helper
	call0 alias
.Lunused: nop
named:	jx a2
helper:	ret
	.global tail
tail:	beqz a2, third
	j elsewhere

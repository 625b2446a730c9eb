	nop
	.begin no-transform
	.rept 3
	nop
	.endr
	.end no-transform
	add a2, a3, a4
	_add a2, a3, a4
	add a2, a3, a4
	.begin no-schedule
	movi a2, 100000
	.end no-schedule
	nop
# flixsched: off
	nop
# flixsched: on
	ret

	nop
# 12 "inline.c" 1
	bad_in_c
# 0 "" 2
	bad_in_assembly
# 1 comment that is "no marker"
	bad_again

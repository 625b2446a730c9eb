# flixsched: noalais a2, a3
# flixsched noalias a2, a3
# flixshed: off
# flixsched:
# flixsched: noalias a2
# flixsched: noalias a2, v3
# flixsched: noalias a2, a2
# flixsched: reserve v31-v20
# flixsched: budget many
# flixsched: trips 1 2
# flixsched: allow H9
# flixsched: allow slot
# flixsched: on
# flixsched: trips 4
	nop
	{ nop # flixsched: noalias a2, a3
	  nop }
# flixsched: allow H2

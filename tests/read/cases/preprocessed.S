/* options: -I include -D BY=8 */
#include "names.h"

#ifdef __XTENSA__
	// flixsched: noalias a2, a3
	STEP(POINTER, BY)
#endif
	.rept 2
	STEP(v0, 1)
	.endr
	unix a2

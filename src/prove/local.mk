libcore_la_SOURCES += \
	src/api/verify_files.c src/api/verify_files.h \
	src/prove/addresses.c src/prove/addresses.h \
	src/prove/agree.c \
	src/prove/cuts.c src/prove/cuts.h \
	src/prove/edges.c src/prove/edges.h \
	src/prove/facts.c src/prove/facts.h \
	src/prove/guess.c src/prove/guess.h \
	src/prove/induction.c src/prove/induction.h \
	src/prove/inequalities.c src/prove/inequalities.h \
	src/prove/names.c src/prove/names.h \
	src/prove/prove.c src/prove/prove.h \
	src/prove/scalar.c src/prove/scalar.h \
	src/prove/state.c \
	src/prove/statics.c src/prove/statics.h \
	src/prove/step.c src/prove/step.h \
	src/prove/terms.c src/prove/terms.h \
	src/prove/trace.c src/prove/trace.h \
	src/prove/unrolling.c src/prove/unrolling.h \
	src/prove/walk.c src/prove/walk.h

dist_doc_DATA += docs/proofs.md

libcore_la_SOURCES += \
	src/check/addresses.c \
	src/check/budget.c \
	src/check/check.c src/check/check.h \
	src/check/checker.c src/check/checker.h \
	src/check/hazards.c \
	src/check/loop_end.c \
	src/check/placement.c \
	src/check/ports.c \
	src/check/stale.c \
	src/check/streams.c

dist_doc_DATA += docs/rules.md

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
	src/check/streams.c \
	src/program/chains.c src/program/chains.h \
	src/program/flights.h \
	src/program/flow.c src/program/flow.h \
	src/program/loops.c src/program/loops.h \
	src/program/nest.c src/program/nest.h \
	src/program/scoreboard.c \
	src/program/territory.c src/program/territory.h \
	src/program/timing.c src/program/timing.h

dist_doc_DATA += docs/rules.md

libcore_la_SOURCES += \
	src/check/check.h \
	src/program/loops.c src/program/loops.h \
	src/program/nest.c src/program/nest.h \
	src/program/scoreboard.c \
	src/program/territory.c src/program/territory.h \
	src/program/timing.c src/program/timing.h

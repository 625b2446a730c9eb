libcore_la_SOURCES += \
	src/program/asides.c src/program/asides.h \
	src/program/chains.c src/program/chains.h \
	src/program/data.c src/program/data.h \
	src/program/edit.c \
	src/program/flights.h \
	src/program/flow.c src/program/flow.h \
	src/program/lineage.c src/program/lineage.h \
	src/program/liveness.c src/program/liveness.h \
	src/program/loops.c src/program/loops.h \
	src/program/nest.c src/program/nest.h \
	src/program/op.c src/program/op.h \
	src/program/pairing.c src/program/pairing.h \
	src/program/predecessors.c src/program/predecessors.h \
	src/program/print.c src/program/print.h \
	src/program/print_block.c \
	src/program/print_packet.h \
	src/program/program.c src/program/program.h \
	src/program/relax.c src/program/relax.h \
	src/program/scoreboard.c \
	src/program/symbols.c src/program/symbols.h \
	src/program/territory.c src/program/territory.h \
	src/program/timing.c src/program/timing.h

libcore_la_SOURCES += \
	src/program/edit.c \
	src/program/lineage.c src/program/lineage.h \
	src/program/liveness.c src/program/liveness.h \
	src/program/op.c src/program/op.h \
	src/program/predecessors.c src/program/predecessors.h \
	src/program/print.c src/program/print.h src/program/print_block.c src/program/print_packet.h \
	src/program/program.c src/program/program.h \
	src/program/symbols.c src/program/symbols.h

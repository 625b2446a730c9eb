libcore_la_SOURCES += \
	src/program/op.c src/program/op.h \
	src/program/program.c src/program/program.h \
	src/program/symbols.c src/program/symbols.h

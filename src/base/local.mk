libcore_la_SOURCES += \
	src/base/arena.c src/base/arena.h \
	src/base/diagnostics.c src/base/diagnostics.h \
	src/base/hash.h \
	src/base/parallel.c src/base/parallel.h \
	src/base/source.c src/base/source.h \
	src/base/text.c src/base/text.h

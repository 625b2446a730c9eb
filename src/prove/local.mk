libcore_la_SOURCES += \
	src/api/verify_files.h \
	src/program/pairing.c src/program/pairing.h \
	src/prove/prove.h

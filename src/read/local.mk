libcore_la_SOURCES += src/program/data.c src/program/data.h

libcore_la_SOURCES += src/schedule/loop/analysis.h

libcore_la_SOURCES += src/execute/values/values.h

libcore_la_SOURCES += \
	src/schedule/address.c src/schedule/address.h \
	src/schedule/bound.c src/schedule/exact.c src/schedule/exact.h \
	src/schedule/graph.h \
	src/schedule/permits.c src/schedule/permits.h \
	src/schedule/schedule.h \
	src/schedule/serial.c src/schedule/serial.h

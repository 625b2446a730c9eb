libcore_la_SOURCES += \
	src/schedule/address.c src/schedule/address.h \
	src/schedule/all_blocks.c \
	src/schedule/block.c src/schedule/block.h \
	src/schedule/bound.c \
	src/schedule/compact.c \
	src/schedule/depend.c \
	src/schedule/early.c \
	src/schedule/exact.c src/schedule/exact.h \
	src/schedule/finish.c src/schedule/finish.h \
	src/schedule/fold.c \
	src/schedule/graph.h \
	src/schedule/issue.h \
	src/schedule/list.c \
	src/schedule/permits.c src/schedule/permits.h \
	src/schedule/plan.c src/schedule/plan.h \
	src/schedule/profile.c src/schedule/profile.h \
	src/schedule/reach.c src/schedule/reach.h \
	src/schedule/rename.c \
	src/schedule/schedule.h \
	src/schedule/serial.c src/schedule/serial.h \
	src/schedule/unbundle.c src/schedule/unbundle.h \
	src/schedule/unpack.c src/schedule/unpack.h \
	src/schedule/window.c src/schedule/window.h
dist_doc_DATA += docs/scheduling.md

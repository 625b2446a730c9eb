libcore_la_SOURCES += \
	src/schedule/loop/analysis.c \
	src/schedule/loop/analysis.h \
	src/schedule/loop/bounds.c \
	src/schedule/loop/colour.c \
	src/schedule/loop/count.c \
	src/schedule/loop/dependences.c \
	src/schedule/loop/dispatch.c \
	src/schedule/loop/dispatch.h \
	src/schedule/loop/explain.c \
	src/schedule/loop/explain.h \
	src/schedule/loop/fill.c \
	src/schedule/loop/kernel.h \
	src/schedule/loop/kit.c \
	src/schedule/loop/kit.h \
	src/schedule/loop/mesh.c \
	src/schedule/loop/pass.c \
	src/schedule/loop/place.c \
	src/schedule/loop/pointers.c \
	src/schedule/loop/problem.c \
	src/schedule/loop/problem.h \
	src/schedule/loop/ramp.c \
	src/schedule/loop/search.c \
	src/schedule/loop/search.h \
	src/schedule/loop/site.c \
	src/schedule/loop/site.h \
	src/schedule/loop/solve.c \
	src/schedule/loop/splice.c \
	src/schedule/loop/splice.h \
	src/schedule/loop/stage.c \
	src/schedule/loop/table.c \
	src/schedule/loop/table.h \
	src/schedule/loop/tighten.c \
	src/schedule/loop/webs.c
dist_doc_DATA += docs/pipelining.md

libcore_la_SOURCES += \
	src/execute/values/apply.c \
	src/execute/values/builder.c \
	src/execute/values/builder.h \
	src/execute/values/floating.c \
	src/execute/values/formula.c \
	src/execute/values/functions.h \
	src/execute/values/half.c \
	src/execute/values/integer.c \
	src/execute/values/operands.c \
	src/execute/values/plan.h \
	src/execute/values/seeds.c \
	src/execute/values/softfloat.c \
	src/execute/values/softfloat.h \
	src/execute/values/values.h \
	src/execute/values/view.c \
	src/execute/values/wide.c
dist_doc_DATA += docs/values.md

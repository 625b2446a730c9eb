libcore_la_SOURCES += \
	src/execute/bytes.h \
	src/execute/code.c src/execute/code.h \
	src/execute/confirm.c src/execute/confirm.h \
	src/execute/cpu.c src/execute/cpu.h \
	src/execute/image.c src/execute/image.h \
	src/execute/indexed.c \
	src/execute/interpreter.c \
	src/execute/outline.c \
	src/execute/ram.c src/execute/ram.h \
	src/execute/recall.h \
	src/execute/run.c src/execute/run.h \
	src/execute/run/clock.c src/execute/run/clock.h \
	src/execute/run/environment.c \
	src/execute/run/lanes.c src/execute/run/lanes.h \
	src/execute/run/outputs.c \
	src/execute/run/request.c src/execute/run/request.h \
	src/execute/run/setup.c \
	src/execute/run/simulator.c src/execute/run/simulator.h \
	src/execute/run/tracing.c \
	src/execute/transfer.c src/execute/transfer.h \
	src/execute/transfer_plan.c src/execute/transfer_plan.h \
	src/execute/trial/compare.c \
	src/execute/trial/duel.c src/execute/trial/duel.h \
	src/execute/trial/explore.c \
	src/execute/trial/input.c src/execute/trial/input.h \
	src/execute/trial/mismatch.c \
	src/execute/trial/order.c \
	src/execute/trial/promises.c \
	src/execute/trial/pursue.c \
	src/execute/trial/runner.c \
	src/execute/trial/sandbox.c src/execute/trial/sandbox.h \
	src/execute/trial/search.h \
	src/execute/trial/seeding.c \
	src/execute/trial/slice.c \
	src/execute/trial/steer.c \
	src/execute/trial/sweep.c \
	src/execute/unpublished.c \
	src/execute/vector.c src/execute/vector.h \
	src/execute/wiring.c src/execute/wiring.h \
	src/execute/witness.c src/execute/witness.h
dist_doc_DATA += docs/run.md

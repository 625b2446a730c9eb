# What the table generator needs is a library of its own, which libcore takes in.
noinst_LTLIBRARIES += libtables.la
libcore_la_LIBADD += libtables.la
libtables_la_SOURCES =

libtables_la_SOURCES += \
	src/base/arena.c src/base/arena.h \
	src/base/bisect.h \
	src/base/diagnostics.c src/base/diagnostics.h \
	src/base/hash.h \
	src/base/parallel.c src/base/parallel.h \
	src/base/relay.c src/base/relay.h \
	src/base/shelf.c src/base/shelf.h \
	src/base/source.c src/base/source.h \
	src/base/text.c src/base/text.h
dist_doc_DATA += docs/architecture.md
dist_doc_DATA += README.md NEWS.md

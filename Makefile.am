ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_POSIX_C_SOURCE=200809L -I$(srcdir)/src -I$(srcdir) -I. $(JANSSON_CFLAGS) \
	$(UTF8PROC_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -fvisibility=hidden $(WARNING_CFLAGS)

# Everything but the command; each folder's local.mk adds to these lists.
noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES =
nodist_libcore_la_SOURCES =
libcore_la_LIBADD = $(JANSSON_LIBS) $(UTF8PROC_LIBS) $(CADICAL_LIBS)

bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
check_LTLIBRARIES =
dist_man_MANS =
dist_doc_DATA =
TESTS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = quickstart tests/oracle

include src/base/local.mk
include src/machine/local.mk
include src/program/local.mk
include src/read/local.mk
include src/check/local.mk
include src/schedule/local.mk
include src/execute/local.mk
include src/prove/local.mk
include src/report/local.mk
include src/api/local.mk
include src/cli/local.mk
include tests/support/local.mk
include src/execute/values/local.mk
include src/schedule/loop/local.mk
include tests/base/local.mk
include tests/machine/local.mk
include tests/program/local.mk
include tests/read/local.mk
include tests/check/local.mk
include tests/schedule/local.mk
include tests/loop/local.mk
include tests/execute/local.mk
include tests/values/local.mk
include tests/prove/local.mk
include tests/report/local.mk
include tests/api/local.mk
include examples/local.mk

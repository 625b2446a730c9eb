# A unit test program defines test_suite() and links with $(UNIT_LIBS).
check_LTLIBRARIES += tests/support/libsupport.la
tests_support_libsupport_la_SOURCES = tests/support/support.c tests/support/support.h
UNIT_CFLAGS = -std=c11 -pthread -Wall -Wextra $(CHECK_CFLAGS)
UNIT_LIBS = tests/support/libsupport.la libcore.la $(CHECK_LIBS)
tests_support_libsupport_la_CFLAGS = $(UNIT_CFLAGS)

TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = \
	export SOURCE_DIR='$(abs_srcdir)' BUILD_DIR='$(abs_builddir)' \
	FLIXSCHED='$(abs_builddir)/flixsched' CC='$(CC)' CK_DEFAULT_TIMEOUT=300;
EXTRA_DIST += tests/support/lib.sh

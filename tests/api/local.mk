check_PROGRAMS += tests/api/library
tests_api_library_SOURCES = tests/api/library.c
tests_api_library_CFLAGS = $(UNIT_CFLAGS)
tests_api_library_LDADD = $(UNIT_LIBS)
# So that the test can make any one allocation fail.
tests_api_library_LDFLAGS = -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc

API_SHELL_TESTS = \
	tests/api/command.sh \
	tests/api/completion.sh \
	tests/api/examples.sh \
	tests/api/includes.sh \
	tests/api/install.sh \
	tests/api/integrations.sh \
	tests/api/jobs.sh \
	tests/api/options.sh \
	tests/api/output.sh \
	tests/api/shim.sh \
	tests/api/shim_gcc.sh \
	tests/api/tables.sh \
	tests/api/workflow.sh
TESTS += tests/api/library $(API_SHELL_TESTS)
EXTRA_DIST += $(API_SHELL_TESTS) tests/api/common.sh tests/api/examples.awk
AM_TESTS_ENVIRONMENT += \
	export TEST_CFLAGS='$(CFLAGS) $(LDFLAGS)' TEST_MAKE='$(MAKE_COMMAND)' \
	INSTALL_BINDIR='$(bindir)' INSTALL_PKGCONFIGDIR='$(pkgconfigdir)';

check_PROGRAMS += tests/report/findings
tests_report_findings_SOURCES = tests/report/findings.c
tests_report_findings_CFLAGS = $(UNIT_CFLAGS)
tests_report_findings_LDADD = $(UNIT_LIBS)

report_scripts = \
	tests/report/baseline.sh \
	tests/report/formats.sh \
	tests/report/hostile_text.sh \
	tests/report/report.sh
TESTS += tests/report/findings $(report_scripts)
EXTRA_DIST += $(report_scripts) tests/report/cases tests/report/json.sh

include tests/bench/local.mk

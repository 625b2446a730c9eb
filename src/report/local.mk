libcore_la_SOURCES += \
	src/report/baseline.c src/report/baseline.h \
	src/report/baseline_file.c src/report/baseline_file.h \
	src/report/escape.c src/report/escape.h \
	src/report/findings.c src/report/findings.h \
	src/report/findings_json.c \
	src/report/findings_sarif.c \
	src/report/findings_text.c \
	src/report/identity.c src/report/identity.h \
	src/report/json.c src/report/json.h \
	src/report/line_hash.c src/report/line_hash.h \
	src/report/output.c src/report/output.h \
	src/report/report.h \
	src/report/rule_help.c src/report/rule_help.h \
	src/report/tally.c src/report/tally.h

libcore_la_LIBADD += -lutf8proc

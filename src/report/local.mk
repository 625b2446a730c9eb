libcore_la_SOURCES += \
	src/report/baseline.h \
	src/report/escape.c src/report/escape.h \
	src/report/findings.c src/report/findings.h \
	src/report/findings_text.c \
	src/report/identity.c src/report/identity.h \
	src/report/output.c src/report/output.h \
	src/report/report.h

libcore_la_LIBADD += -lutf8proc

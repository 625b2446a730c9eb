libcore_la_SOURCES += \
	src/report/baseline.c src/report/baseline.h \
	src/report/baseline_file.c src/report/baseline_file.h \
	src/report/diagram.c src/report/diagram.h \
	src/report/escape.c src/report/escape.h \
	src/report/gather_facts.c src/report/facts.h \
	src/report/findings.c src/report/findings.h \
	src/report/findings_json.c \
	src/report/findings_sarif.c \
	src/report/findings_text.c \
	src/report/identity.c src/report/identity.h \
	src/report/json.c src/report/json.h \
	src/report/line_hash.c src/report/line_hash.h \
	src/report/path_bounds.c src/report/path_bounds.h \
	src/report/phrases.c src/report/phrases.h \
	src/report/ratio.c src/report/ratio.h \
	src/report/report.c src/report/report.h \
	src/report/report_html.c \
	src/report/report_json.c \
	src/report/report_text.c \
	src/report/rule_help.c src/report/rule_help.h \
	src/report/tally.c src/report/tally.h \
	src/report/timeline.c src/report/timeline.h \
	src/report/totals.c src/report/totals.h \
	src/report/usage.c src/report/usage.h \
	src/report/writer.h

# The style sheet is compiled in, as one string a line.
BUILT_SOURCES += src/report/page_css.inc
CLEANFILES += src/report/page_css.inc
EXTRA_DIST += src/report/page.css
src/report/page_css.inc: src/report/page.css
	$(AM_V_GEN)$(MKDIR_P) src/report && \
	sed -e 's/["\\]/\\&/g' -e 's/.*/"&\\n",/' $(srcdir)/src/report/page.css >$@.new && mv $@.new $@

dist_doc_DATA += docs/ci.md docs/report.md docs/report.png

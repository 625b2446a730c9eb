libcore_la_SOURCES += \
	src/read/admit.c \
	src/read/annotate.c \
	src/read/blocks.c \
	src/read/bundle.c \
	src/read/conditions.c \
	src/read/counters.c \
	src/read/declare.c \
	src/read/directive.h \
	src/read/directives.c \
	src/read/successors.c \
	src/read/emit.c \
	src/read/expand.c \
	src/read/expand.h \
	src/read/expression.c \
	src/read/file.c \
	src/read/flat.c \
	src/read/forecast.c \
	src/read/gaps.c \
	src/read/include.c \
	src/read/judge.c \
	src/read/judge.h \
	src/read/labels.c \
	src/read/layout.c \
	src/read/lexicon.c \
	src/read/lexicon.h \
	src/read/lines.c \
	src/read/listing.c \
	src/read/listing.h \
	src/read/listing_rows.c \
	src/read/macros.c \
	src/read/markers.c \
	src/read/definitions.c \
	src/read/operation.c \
	src/read/preprocess.c \
	src/read/protect.c \
	src/read/read.c \
	src/read/read.h \
	src/read/reader.h \
	src/read/remarks.c \
	src/read/sections.c \
	src/read/shortcut.c \
	src/read/split.c \
	src/read/split.h \
	src/read/state.h \
	src/read/statement.c \
	src/read/unknown.c

# Generated scanners and parsers are not held to our warnings.
noinst_LTLIBRARIES += libassemblygrammar.la
nodist_libassemblygrammar_la_SOURCES = grammar/assembly.tab.c grammar/assembly.lex.c
libassemblygrammar_la_CFLAGS = -std=c11
libcore_la_LIBADD += libassemblygrammar.la
EXTRA_DIST += grammar/assembly.y grammar/assembly.l
BUILT_SOURCES += grammar/assembly.tab.c grammar/assembly.lex.c
CLEANFILES += grammar/assembly.tab.c grammar/assembly.tab.h grammar/assembly.lex.c

grammar/assembly.tab.c: grammar/assembly.y
	$(AM_V_GEN)$(MKDIR_P) grammar && $(BISON) -Wall -d -o $@ $(srcdir)/grammar/assembly.y
grammar/assembly.lex.c: grammar/assembly.l grammar/assembly.tab.c
	$(AM_V_GEN)$(FLEX) -o $@ $(srcdir)/grammar/assembly.l

dist_doc_DATA += docs/input.md
dist_man_MANS += man/flixsched-asm.5

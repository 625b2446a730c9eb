libtables_la_SOURCES += \
	src/machine/action.h \
	src/machine/machine.c src/machine/machine.h \
	src/machine/regset.h \
	src/machine/slots.c src/machine/slots.h \
	src/machine/table_forms.c \
	src/machine/table_opcodes.c \
	src/machine/table_operands.c \
	src/machine/table_reader.c src/machine/table_reader.h \
	src/machine/tables.c src/machine/tables.h \
	src/machine/validate.c

# Generated scanners and parsers are not held to our warnings.
noinst_LTLIBRARIES += libtablegrammar.la
nodist_libtablegrammar_la_SOURCES = grammar/tables.tab.c grammar/tables.lex.c
libtablegrammar_la_CFLAGS = -std=c11
libtables_la_LIBADD = libtablegrammar.la
EXTRA_DIST += grammar/tables.y grammar/tables.l
BUILT_SOURCES += grammar/tables.tab.c grammar/tables.lex.c
CLEANFILES += grammar/tables.tab.c grammar/tables.tab.h grammar/tables.lex.c

grammar/tables.tab.c: grammar/tables.y
	$(AM_V_GEN)$(MKDIR_P) grammar && $(BISON) -Wall -d -o $@ $(srcdir)/grammar/tables.y
grammar/tables.lex.c: grammar/tables.l grammar/tables.tab.c
	$(AM_V_GEN)$(FLEX) -o $@ $(srcdir)/grammar/tables.l

# In the order in which they are read.
TABLES = \
	tables/core.tbl tables/shapes.tbl \
	tables/opcodes-scalar.tbl tables/opcodes-system.tbl tables/opcodes-alu.tbl \
	tables/opcodes-multiply.tbl tables/opcodes-float.tbl tables/opcodes-move.tbl \
	tables/opcodes-memory.tbl \
	tables/actions.tbl tables/forms.tbl tables/values.tbl tables/memory-values.tbl
EXTRA_DIST += $(TABLES)

noinst_PROGRAMS += tables/generate
tables_generate_SOURCES = tables/generate.c
tables_generate_LDADD = libtables.la
nodist_libcore_la_SOURCES += tables/builtin.c
CLEANFILES += tables/builtin.c

tables/builtin.c: tables/generate$(EXEEXT) $(TABLES)
	$(AM_V_GEN)tables/generate$(EXEEXT) $(TABLES:%=$(srcdir)/%) >$@.tmp && mv $@.tmp $@
dist_man_MANS += man/flixsched-tables.5

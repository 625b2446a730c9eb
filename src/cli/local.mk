bin_PROGRAMS += flixsched
flixsched_SOURCES = \
	src/cli/assembler.c src/cli/assembler.h \
	src/cli/check.c \
	src/cli/cli.c src/cli/cli.h \
	src/cli/import.c \
	src/cli/isa.c \
	src/cli/main.c \
	src/cli/option_table.c src/cli/option_table.h \
	src/cli/options.c src/cli/options.h \
	src/cli/progress.c src/cli/progress.h \
	src/cli/report.c \
	src/cli/run.c \
	src/cli/save.c src/cli/save.h \
	src/cli/schedule.c \
	src/cli/shim.c src/cli/shim.h \
	src/cli/verify.c \
	src/cli/words.c src/cli/words.h
flixsched_LDADD = libflixsched.a $(JANSSON_LIBS) $(UTF8PROC_LIBS) $(COMMAND_CADICAL_LIBS)
flixsched_LINK = $(CCLD) $(AM_CFLAGS) $(CFLAGS) $(LDFLAGS) -Wl,--unresolved-symbols=ignore-all,--export-dynamic,-z,lazy -o $@

# The shim is the command under the assembler's name, in a folder of its own for `gcc -B`.
shimdir = $(pkglibexecdir)
all-local: shim/as
shim/as: | flixsched$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) shim && rm -f $@ && $(LN_S) ../flixsched$(EXEEXT) $@
CLEANFILES += shim/as

install-exec-hook:
	$(MKDIR_P) '$(DESTDIR)$(shimdir)'
	rm -f '$(DESTDIR)$(shimdir)/as'
	$(LN_S) "$(bindir)/$$(echo flixsched | sed '$(transform)')$(EXEEXT)" '$(DESTDIR)$(shimdir)/as'
uninstall-hook:
	rm -f '$(DESTDIR)$(shimdir)/as'

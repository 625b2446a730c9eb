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
# Not through libtool, which would drop the flags that keep the C++ library static.
flixsched_LINK = $(CCLD) $(AM_CFLAGS) $(CFLAGS) $(LDFLAGS) -o $@

# The shim is the command under the assembler's name, in a folder of its own for `gcc -B`.
shimdir = $(pkglibexecdir)
all-local: shim/as
shim/as: | flixsched$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) shim && rm -f $@ && $(LN_S) ../flixsched$(EXEEXT) $@
CLEANFILES += shim/as

# A relative link, where ln can make one, also works in a staged or moved installation.
install-exec-hook:
	$(MKDIR_P) '$(DESTDIR)$(shimdir)'
	rm -f '$(DESTDIR)$(shimdir)/as'
	command="$(bindir)/$$(echo flixsched | sed '$(transform)')$(EXEEXT)"; \
	ln -sr "$(DESTDIR)$$command" '$(DESTDIR)$(shimdir)/as' 2>/dev/null || \
	$(LN_S) "$$command" '$(DESTDIR)$(shimdir)/as'

completiondir = $(datadir)/bash-completion/completions
install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(completiondir)'
	$(INSTALL_DATA) $(srcdir)/src/cli/completion.bash '$(DESTDIR)$(completiondir)/flixsched'
EXTRA_DIST += src/cli/completion.bash

uninstall-local:
	rm -f '$(DESTDIR)$(shimdir)/as' '$(DESTDIR)$(completiondir)/flixsched'

dist_man_MANS += man/flixsched.1
dist_doc_DATA += docs/integration.md

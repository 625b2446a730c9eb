libcore_la_SOURCES += \
	src/api/audit.c src/api/audit.h \
	src/api/check_files.c \
	src/api/describe.c \
	src/api/draft.c src/api/draft.h \
	src/api/host.c src/api/host.h \
	src/api/import.c \
	src/api/job.c src/api/job.h \
	src/api/long_jumps.c src/api/long_jumps.h \
	src/api/pieces.c src/api/pieces.h \
	src/api/piecework.c src/api/piecework.h \
	src/api/pipeline.c src/api/pipeline.h \
	src/api/run_files.c \
	src/api/schedule_file.c \
	src/api/slot_names.c src/api/slot_names.h \
	src/api/overlays.c \
	src/api/verify.c

include_HEADERS = src/api/flixsched.h

DEPENDED_LIBS = $(JANSSON_LIBS) $(UTF8PROC_LIBS) $(CADICAL_LIBS) -pthread
if SHARED_LIBRARY
lib_LTLIBRARIES = libflixsched.la
libflixsched_la_SOURCES =
libflixsched_la_LIBADD = libcore.la
libflixsched_la_LDFLAGS = -shared -version-info 1:0:1 -export-symbols-regex '^flixsched_'
PC_LIBS =
PC_PRIVATE_LIBS = $(DEPENDED_LIBS)
else
PC_LIBS = $(DEPENDED_LIBS)
PC_PRIVATE_LIBS =
endif

# An archive shows every name that its objects share, so this one holds a single object, in which
# all but the public names are local.
lib_LIBRARIES = libflixsched.a
libflixsched_a_SOURCES =
libflixsched_a_AR = $(AR) cr
libflixsched_a_LIBADD = libflixsched.$(OBJEXT)
libflixsched.$(OBJEXT): libcore.la
	$(AM_V_GEN)$(CC) -r -nostdlib $(PARTIAL_LINK_FLAGS) -o $@.tmp \
		-Wl,--whole-archive .libs/libcore.a -Wl,--no-whole-archive
	$(AM_V_at)$(OBJCOPY) --wildcard --keep-global-symbol='flixsched_*' $@.tmp
	$(AM_V_at)mv $@.tmp $@

pkgconfig_DATA = flixsched.pc
# Made afresh each time, since `make install prefix=DIR` changes what it must say.
flixsched.pc: src/api/flixsched.pc.in always
	$(AM_V_at)sed -e 's|@prefix[@]|$(prefix)|' -e 's|@libdir[@]|$(libdir)|' \
		-e 's|@includedir[@]|$(includedir)|' -e 's|@shimdir[@]|$(shimdir)/|' \
		-e 's|@version[@]|$(VERSION)|' -e 's|@libs[@]|$(PC_LIBS)|' \
		-e 's|@private_libs[@]|$(PC_PRIVATE_LIBS)|' \
		$(srcdir)/src/api/flixsched.pc.in >$@.$$$$ && mv -f $@.$$$$ $@
.PHONY: always
always:

EXTRA_DIST += src/api/flixsched.pc.in
CLEANFILES += flixsched.pc
dist_man_MANS += man/flixsched.3

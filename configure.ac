AC_PREREQ([2.69])
AC_INIT([flixsched], [0.2.0])
AC_CONFIG_SRCDIR([src/machine/machine.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

dnl In place of -O2, as vectorised loops over lanes and times make `schedule` about 4% faster.
: "${CFLAGS=-g -O3}"
AC_PROG_CC
AC_PROG_LN_S
AM_PROG_AR
dnl Everything is compiled once; src/api/local.mk makes the static library from the same objects.
LT_INIT([disable-static])
AM_CONDITIONAL([SHARED_LIBRARY], [test "$enable_shared" = yes])

AC_CHECK_PROG([FLEX], [flex], [flex])
AC_CHECK_PROG([BISON], [bison], [bison])
AS_IF([test -z "$FLEX" || test -z "$BISON"], [AC_MSG_ERROR([flex and bison are needed])])
AC_CHECK_TOOL([OBJCOPY], [objcopy])
AS_IF([test -z "$OBJCOPY"], [AC_MSG_ERROR([objcopy is needed (binutils)])])

PKG_CHECK_MODULES([JANSSON], [jansson])
PKG_CHECK_MODULES([UTF8PROC], [libutf8proc])
PKG_CHECK_MODULES([CHECK], [check])
PKG_INSTALLDIR
AC_CHECK_HEADER([ccadical.h], [], [AC_MSG_ERROR([CaDiCaL is needed (libcadical-dev)])])

dnl FLIXSCHED_TRY_CADICAL(LIBS, IF-IT-LINKS, IF-NOT)
AC_DEFUN([FLIXSCHED_TRY_CADICAL], [
AC_MSG_CHECKING([whether CaDiCaL links with $1])
saved_LIBS=$LIBS
LIBS="$1 $LIBS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <ccadical.h>]], [[ccadical_release(ccadical_init());]])],
               [AC_MSG_RESULT([yes]); $2], [AC_MSG_RESULT([no]); $3])
LIBS=$saved_LIBS])
AC_SUBST([CADICAL_LIBS], ['-lcadical -lstdc++ -lm'])
FLIXSCHED_TRY_CADICAL([$CADICAL_LIBS], [:],
                      [AC_MSG_ERROR([CaDiCaL and the C++ library are needed (libcadical-dev, g++)])])
dnl Loading the shared C++ library would double the time that the command takes on a small file.
AC_SUBST([COMMAND_CADICAL_LIBS], ['-lcadical -l:libstdc++.a -static-libgcc -lm'])
FLIXSCHED_TRY_CADICAL([$COMMAND_CADICAL_LIBS], [:], [COMMAND_CADICAL_LIBS=$CADICAL_LIBS])

dnl Under GCC's link-time optimisation, a partial link gives machine code only when told to.
AS_CASE([$CFLAGS], [*-flto*], [PARTIAL_LINK_FLAGS=-flinker-output=nolto-rel])
AC_SUBST([PARTIAL_LINK_FLAGS])

WARNING_CFLAGS='-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes'
WARNING_CFLAGS="$WARNING_CFLAGS -Wmissing-prototypes -Wcast-qual -Wwrite-strings -Wformat=2 -Wvla"
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AC_PREREQ([2.69])
AC_INIT([flixsched], [0.1.0])
AC_CONFIG_SRCDIR([src/machine/machine.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT

AC_CHECK_PROG([FLEX], [flex], [flex])
AC_CHECK_PROG([BISON], [bison], [bison])
AS_IF([test -z "$FLEX" || test -z "$BISON"], [AC_MSG_ERROR([flex and bison are needed])])

PKG_CHECK_MODULES([JANSSON], [jansson])
PKG_CHECK_MODULES([CHECK], [check])
AC_CHECK_HEADER([ccadical.h], [], [AC_MSG_ERROR([CaDiCaL is needed (libcadical-dev)])])
AC_SUBST([CADICAL_LIBS], ['-lcadical -lstdc++ -lm'])

WARNING_CFLAGS='-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes'
WARNING_CFLAGS="$WARNING_CFLAGS -Wmissing-prototypes -Wcast-qual -Wwrite-strings -Wformat=2 -Wvla"
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

# shellcheck shell=bash
# What the tests of the command share, on top of lib.sh.
# shellcheck source=../support/lib.sh
. "$SOURCE_DIR/tests/support/lib.sh"

# The tests say `flixsched`, as a user does, and start from a known environment.
PATH=$(dirname "$FLIXSCHED"):$PATH
unset NO_COLOR FLIXSCHED_FLAGS FLIXSCHED_AS MAKEFLAGS MFLAGS MAKELEVEL
export LC_ALL=C
cp "$SOURCE_DIR"/examples/kernels/*.s .
chmod u+w ./*.s

printf '\tadd a2, a3, a4\n\tret\n' >clean.s
printf '\tl32i a4, a2, 0\n\taddi a4, a4, 1\n\tmovi a5, 7\n\tret\n' >stall.s
printf '\tadd a2, a3\n' >error.s

is_empty() {
    [ ! -s "$1" ] || fail "$1 is not empty: $(cat "$1")"
}

same() {
    cmp "$1" "$2" || fail "$1 and $2 differ: $(diff "$1" "$2")"
}

is_sanitized() {
    [[ $TEST_CFLAGS == *-fsanitize=* ]]
}

# Installs under ./stage, and points the shell, pkg-config and `cc` at that copy alone.
use_installed() {
    local stage=$PWD/stage
    "${TEST_MAKE:-make}" -s -C "$BUILD_DIR" install DESTDIR="$stage" >install.log 2>&1 ||
        fail "make install: $(cat install.log)"
    export PKG_CONFIG_PATH=$stage$INSTALL_PKGCONFIGDIR
    sed -i -E "s#^(prefix|libdir|includedir|shimdir)=#&$stage#" "$PKG_CONFIG_PATH/flixsched.pc"
    LD_LIBRARY_PATH=$(pkg-config --variable=libdir flixsched)
    export LD_LIBRARY_PATH

    # A program must be built with the sanitizers that the library was.
    mkdir compiler
    printf '#!/bin/bash\nPATH=%q exec %s %s "$@"\n' "$PATH" "$CC" "$TEST_CFLAGS" >compiler/cc
    chmod +x compiler/cc
    PATH=$stage$INSTALL_BINDIR:$PWD/compiler:${PATH#*:}
}

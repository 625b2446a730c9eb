#!/bin/bash
# An installed copy works with no help from the source or build tree.
# shellcheck source=common.sh
. "$SOURCE_DIR/tests/api/common.sh"

use_installed
[[ $(command -v flixsched) == "$PWD"/stage/* ]] || fail 'the command was not installed'
for file in flixsched.h flixsched.1 flixsched.3 libflixsched.a completions/flixsched saxpy_f32.s; do
    [ -n "$(find stage -path "*/$file")" ] || fail "$file was not installed"
done
expect 0 flixsched check saxpy_f32.s
expect 0 flixsched schedule -o fast.s saxpy_f32.s
expect 0 flixsched check --werror fast.s
FLIXSCHED_AS='cat' expect 0 "$(pkg-config --variable=shimdir flixsched)as" saxpy_f32.s
same stdout fast.s

# Each library defines the header's functions, and nothing else.
libdir=$(pkg-config --variable=libdir flixsched)
tr -s '\n ' ' ' <"$(pkg-config --variable=includedir flixsched)/flixsched.h" |
    grep -oE 'FLIXSCHED_API [^(#]*\(' | grep -oE 'flixsched_[a-z_]+\($' | tr -d '(' | sort >declared
has declared flixsched_schedule
nm --defined-only --extern-only "$libdir/libflixsched.a" | awk 'NF == 3 { print $3 }' | sort |
    same declared -
if [ -e "$libdir/libflixsched.so" ]; then
    nm --defined-only --dynamic "$libdir/libflixsched.so" | awk '{ print $3 }' | sort |
        same declared -
fi
while read -r function; do
    has "$SOURCE_DIR/man/flixsched.3" "$function\\("
done <declared
nm --undefined-only "$libdir/libflixsched.a" >used
lacks used ' (exit|abort|printf|puts|perror|stderr|__assert_fail)$'

# A program outside the tree schedules on several threads at once.
kernels=(dot_i8.s saxpy_f32.s gemm_i8_4x64.s hash_murmur3.s)
for kernel in "${kernels[@]}"; do
    flixsched schedule -q "$kernel"
done >wanted
cp "$(find stage -name schedule_files.c)" .
build_and_run() {
    local flags
    read -ra flags < <(pkg-config --cflags --libs "$@" flixsched)
    cc -std=c99 -Wall -Wextra -Wpedantic -Werror -pthread -o program schedule_files.c "${flags[@]}"
    expect 0 ./program "${kernels[@]}"
    same wanted stdout
}
build_and_run
expect 1 ./program error.s
has stderr '^error.s, line 1: .*\(operand\)$'
rm -f "$libdir"/libflixsched.so*
build_and_run --static
c++ -fsyntax-only -Wall -Wextra -Werror -x c++ "$(find stage -name flixsched.h)"

"${TEST_MAKE:-make}" -s -C "$BUILD_DIR" uninstall DESTDIR="$PWD/stage" >/dev/null
find stage ! -type d >left
is_empty left

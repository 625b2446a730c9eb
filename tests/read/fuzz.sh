#!/bin/bash
# usage: fuzz.sh assembly|tables SECONDS [LIBFUZZER_OPTION...]
# Run from a finished build; needs clang. The corpus and any finding stay in ./fuzz-TARGET.
set -euo pipefail
target=$1 seconds=$2
shift 2
source_dir=$(cd "$(dirname "$0")/../.." && pwd)
work=fuzz-$target
mkdir -p "$work/corpus" "$work/seeds"

clang -std=c11 -O1 -g -pthread -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
    -D_POSIX_C_SOURCE=200809L -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION \
    -I. -I"$source_dir" -I"$source_dir/src" -o "$work/fuzzer" \
    "$source_dir"/tests/read/{"fuzz_$target",examine,describe}.c \
    "$source_dir"/src/{base,machine,program,read,check}/*.c grammar/*.c tables/builtin.c

if [ "$target" = assembly ]; then
    # Short seeds run fast, and crossing them mixes features.
    cat "$source_dir"/tests/read/{lines.txt,cases/*.s} | split -a 3 -l 5 - "$work/seeds/lines-"
    cp "$source_dir"/tests/read/cases/*.{s,lst} "$work/seeds"
    sed -n 's/^ *[A-Z]*("\([a-z0-9_.]*\)".*/"\\x0a.\1 "/p' "$source_dir/src/read/directives.c" >"$work/words"
    set -- -dict="$work/words" "$@"
else
    cat "$source_dir"/tables/{core,shapes,opcodes-scalar,opcodes-memory,actions,forms}.tbl |
        grep -v '^#' | split -l 12 --filter="{ echo version 1; cat; } >\$FILE" - "$work/seeds/table-"
fi
"$work/fuzzer" -max_total_time="$seconds" -max_len=640 -timeout=20 -artifact_prefix="$work/" "$@" \
    "$work/corpus" "$work/seeds"

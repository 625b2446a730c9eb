#!/bin/bash
# The number of threads never changes a result.
# shellcheck source=common.sh
. "$SOURCE_DIR/tests/api/common.sh"

mkdir many
for i in $(seq 100 399); do
    printf 'f%s:\n\tl32i a4, a2, 0\n\taddi a4, a4, %s\n\tret\n' "$i" $((i % 100)) >"many/$i.s"
done
cp error.s many/250.s
for i in $(seq 8); do
    for kernel in dot_i8 saxpy_f32 hash_murmur3 fir4_q15; do
        sed -E "s/$kernel|\\.L[a-z]+/&_$kernel$i/g" $kernel.s
    done
done >one.s
flixsched schedule -q -o scheduled.s one.s

# agree STATUS ARGUMENT...
agree() {
    local status=$1 jobs
    shift
    expect "$status" flixsched "$@" -j1
    cat stdout stderr >alone
    [ -s alone ] || fail "$* printed nothing"
    for jobs in 2 7; do
        expect "$status" flixsched "$@" -j$jobs
        cat stdout stderr | same alone -
    done
}
agree 1 check many/*.s one.s
agree 1 check --format=json many/*.s
agree 1 check --format=sarif many/*.s
agree 2 check many/1*.s absent.s many/3*.s missing.s
agree 0 check --write-baseline - many/1*.s one.s
agree 0 schedule one.s
agree 0 verify one.s scheduled.s
agree 0 report --format=json one.s

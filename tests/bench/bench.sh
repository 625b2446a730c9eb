#!/bin/bash
# usage: make bench [SECTIONS='NAME...'] [SHAPES='NAME...'] [SCALE=N]
# Measures flixsched, beside its peers where they are installed. A figure that misses its target is
# marked with "!"; a command that fails makes the benchmark fail.
set -euo pipefail
export LC_ALL=C
: "${SOURCE_DIR:?run this through make bench}" "${BUILD_DIR:?}"

here=$SOURCE_DIR/tests/bench
# shellcheck source=tests/bench/common.sh
. "$here/common.sh"
# shellcheck source=tests/bench/inputs.sh
. "$here/inputs.sh"
# shellcheck source=tests/bench/kernels.sh
. "$here/kernels.sh"
# shellcheck source=tests/bench/speed.sh
. "$here/speed.sh"
# shellcheck source=tests/bench/growth.sh
. "$here/growth.sh"

all=(kernels run throughput loops startup library growth)
[ $# -gt 0 ] || set -- "${all[@]}"
for section; do
    [[ " ${all[*]} " == *" $section "* ]] || die "no section '$section'; there are: ${all[*]}"
done

mkdir -p "$BUILD_DIR/bench-data"
cd "$BUILD_DIR/bench-data"
rm -rf work
mkdir work
echo "$("$flixsched" --version | head -n 1), on $(nproc) cores of" \
    "$(sed -n 's/^model name[^:]*: //p;T;q' /proc/cpuinfo)"
for section; do
    "bench_$section"
done
printf '\n%s figures missed their targets, and %s commands failed, in %s s.\n' \
    "$missed" "$failed" "$SECONDS"
[ "$failed" = 0 ]

# shellcheck shell=bash disable=SC2154
# Cycles an iteration of the example kernels, and the executor's own speed.

# The difference between two runs leaves out the prologue and epilogue. Every unrolling up to 8
# divides it.
few_iterations=60
more_iterations=840

# run_cycles FILE COUNT ARGUMENTS
run_cycles() {
    local word options=()
    for word in $3; do
        case $word in
        N) word=$2 ;;
        P?) word=$((${word#P} * 0x200000)) ;;
        esac
        options+=(--arg "$word")
    done
    "$flixsched" run "$1" "${options[@]}" 2>/dev/null | sed -n 's/^\([0-9]*\) cycles.*/\1/p' | grep .
}

# iteration_cycles FILE ELEMENTS ARGUMENTS: by running, or with a "*", from the report.
iteration_cycles() {
    local few many
    if few=$(run_cycles "$1" $(($2 * few_iterations)) "$3") &&
        many=$(run_cycles "$1" $(($2 * (few_iterations + more_iterations))) "$3"); then
        calc %.3g "($many - $few) / $more_iterations"
    else
        "$flixsched" report --format=json "$1" | grep '"innermost": true' | grep -v '"remainder"' |
            sed -n '1s/.*"cycles_per_iteration": \([0-9.]*\).*/\1*/p'
    fi
}

code_bytes() {
    "$flixsched" report --format=json "$1" | sed -n '/"bytes"/{s/.*"bytes": \([0-9]*\).*/\1/p;q}'
}

# kernel_row NAME ELEMENTS ARGUMENTS: also adds the figures to work/figures.
kernel_row() {
    local input=$kernels/$1.s level cycles=() milliseconds=() list bound
    read -r _ _ _ list bound < <(grep "^$1"$'\t' "$kernels/yardsticks.tsv")
    cycles[0]=$(iteration_cycles "$input" "$2" "$3")
    for level in 1 2 3; do
        measure 0 0.1 "$flixsched" schedule "-O$level" -o "work/O$level.s" "$input" || return 0
        cycles[level]=$(iteration_cycles "work/O$level.s" "$2" "$3")
        milliseconds[level]=$(calc %.1f "$wall * 1000")
    done
    judge %.1f "${milliseconds[2]}" '<= 100'
    set -- "$1" "${cycles[0]}" "$list" "${cycles[@]:1}" "$bound" "$(code_bytes "$input")" \
        "$(code_bytes work/O2.s)" "$figure" "${milliseconds[3]}"
    row "$@"
    echo "${*:2}" | tr -d ! >>work/figures
}

bench_kernels() {
    local kernel elements arguments means
    table 'Model cycles an iteration, measured by running each kernel at two counts' \
        '17 10 5 5 5 5 5 5 9 6 7' \
        Kernel 'As written' List -O1 -O2 -O3 Bound Bytes '-O2 bytes' '-O2 ms' '-O3 ms'
    : >work/figures
    while IFS=$'\t' read -r kernel elements arguments; do
        kernel_row "$kernel" "$elements" "$arguments"
    done < <(tail -n +2 "$here/calls.tsv")
    [ -s work/figures ] || return 0
    read -ra means < <(awk '{ for (i = 1; i <= NF; i++) sum[i] += log($i + 0) }
        END { for (i = 1; i in sum; i++) printf(i == 7 || i == 8 ? "%.0f " : "%.2f ", exp(sum[i] / NR))
              print "" }' work/figures)
    row 'Geometric mean' "${means[@]}"
    judge %.2fx "${means[1]} / ${means[3]}" '>= 2.2'
    echo
    echo "-O2 against list scheduling: $figure (target 2.2x)."
    ! grep -qF "*" work/figures ||
        echo '*: from the report, as running the kernel needs a value that is not published.'
}

bench_run() {
    local operations
    "$tools/generate" busy 3000000 >work/busy.s
    table 'flixsched run, on a scalar loop with loads, stores and branches (target 50 million)' \
        '10 7 18' Operations Seconds 'Million a second'
    measure 0 2 "$flixsched" run work/busy.s || return 0
    operations=$("$flixsched" run work/busy.s | sed -n 's/.* \([0-9]*\) operations.*/\1/p')
    judge %.1f "$operations / $wall / 1e6" '>= 50'
    row "$operations" "$(calc %.2f "$wall")" "$figure"
}

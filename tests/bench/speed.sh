# shellcheck shell=bash disable=SC2154
# Whole commands against GNU as, llvm-mc and the library.

declare -A first_peers

# timed_row NAME COUNT [CELL...]: the last measurement, on so many instructions.
timed_row() {
    row "$1" "$(calc %.3f "$wall")" "$(calc %.3f "$cpu")" "$(calc %.3f "$2 / $wall / 1e6")" \
        "$(calc %.0f "$mib")" "${@:3}"
}

# peer NAME COUNT COMMAND...: times the tool that the following rows are compared with.
peer() {
    peer_name=
    if ! installed "$3"; then
        row "$1 is not installed"
    elif measure 0 1 "${@:3}"; then
        peer_name=${1%%,*} peer_rate=$(calc %f "$2 / $wall") peer_mib=$mib
        : "${first_peers[$peer_name]:=$peer_rate $peer_mib $peer_name}"
        timed_row "$1" "$2"
    fi
}

# ours NAME COUNT RATE_TARGET MEMORY_TARGET ARGUMENT...: the targets are ratios to the peer, or "".
ours() {
    local rate
    measure 0 1 "$flixsched" "${@:5}" || return 0
    if [ -z "$peer_name" ]; then
        timed_row "$1" "$2"
        return
    fi
    judge %.1fx "$2 / $wall / $peer_rate" ">= $3"
    rate=$figure
    judge %.2fx "$mib / $peer_mib" "${4:+<= }${4:->= 0}"
    timed_row "$1" "$2" "$rate" "$figure" "$peer_name: ${3}x${4:+, ${4}x}"
}

speed_table() {
    table "$1" '24 7 7 16 8 7 7 17' \
        Command 'Wall s' 'CPU s' 'Million a second' 'Peak MiB' Rate Memory Target
}

# assembler_rows FILE COUNT: the work that is compared with GNU as. With --werror, a function that
# is left unscheduled is a failure and not a saving.
assembler_rows() {
    rm -f work/scheduled.s
    ours schedule "$2" 2 0.25 schedule --werror -o work/scheduled.s "$1"
    [ ! -s work/scheduled.s ] || ours verify "$2" 1 '' verify "$1" work/scheduled.s
    ours report "$2" 1 '' report "$1"
    ours 'report --format=json' "$2" 1 '' report --format=json "$1"
}

# scalar_rows TITLE LARGE_FILE SMALL_FILE
scalar_rows() {
    local large small
    large=$(instructions "$2") small=$(instructions "$3")
    speed_table "$1: check on $large instructions, the rest on $small"
    for_llvm "$2" >work/stripped.s
    peer 'llvm-mc, no directives' "$large" "$llvm_mc" -triple=xtensa -mcpu=esp32 -filetype=null work/stripped.s
    ours 'check, on the same file' "$large" 2 1 check work/stripped.s
    ours 'check, with directives' "$large" 2 1 check "$2"
    peer 'GNU as' "$small" "$gnu_as" -o work/peer.o "$3"
    assembler_rows "$3" "$small"
}

# Neither peer takes bundles, so these rows are compared with their rates on GCC's output.
vector_rows() {
    local large small
    vector_input 1000000 work/vector-large.s
    vector_input 200000 work/vector-small.s
    large=$(instructions work/vector-large.s) small=$(instructions work/vector-small.s)
    speed_table "Bundled vector kernels: check on $large operations, the rest on $small; peers as in the first table"
    read -r peer_rate peer_mib peer_name <<<"${first_peers[llvm-mc]-}"
    ours check "$large" 2 1 check work/vector-large.s
    read -r peer_rate peer_mib peer_name <<<"${first_peers[GNU as]-}"
    ours 'schedule -O1' "$small" 2 0.25 schedule --werror -O1 work/vector-small.s
    assembler_rows work/vector-small.s "$small"
}

bench_throughput() {
    if gcc_input 1000000 gcc-large.s && gcc_input 200000 gcc-small.s &&
        csmith_input 1000000 csmith-large.s && csmith_input 200000 csmith-small.s; then
        scalar_rows "GCC's output for libraries" gcc-large.s gcc-small.s
        scalar_rows "GCC's output for csmith programs" csmith-large.s csmith-small.s
    else
        printf '\nCompiled code is left out: it needs the packages that .ci/packages lists.\n'
    fi
    vector_rows
}

# loops_row KIND LEAST MOST
loops_row() {
    local input=work/loops.s loops
    loops_input "$input" "$@"
    loops=$(grep -c '^# seed' "$input")
    measure 0 1 "$flixsched" schedule --werror -o work/scheduled.s "$input" || return 0
    row "${1^}, $2 to $3 operations" "$loops" \
        "$(grep -c 'loop: interval.*: \(optimal\|limited by aliasing\)' work/scheduled.s)" \
        "$(calc %.2f "$cpu * 1000 / $loops")" "$(calc %.3f "$(instructions "$input") / $wall / 1e6")"
}

# These are all different, and many are short of registers or fill every slot.
bench_loops() {
    table 'schedule, on files of nothing but random loops' '27 5 7 13 16' \
        Bodies Loops Optimal 'CPU ms a loop' 'Million a second'
    loops_row vector 3 30
    loops_row vector 31 80
    loops_row scalar 3 30
    loops_row scalar 31 80
}

# startup_row NAME ARGUMENT...
startup_row() {
    measure 0 0.4 "$flixsched" "${@:2}" || return 0
    figure=
    [ -z "$peer_wall" ] || judge %.2fx "$wall / $peer_wall" '<= 2'
    row "$1" "$(calc %.2f "$wall * 1000")" "$figure"
}

bench_startup() {
    local small=work/small.s peer_wall=
    "$tools/generate" blocks 2 | sed '$d' >"$small"
    "$tools/generate" block 5 | sed -n '6,$p' >>"$small"
    sed -i -e 's/mull/add/' -e '/^f0:/a\\tmovi a2, 0x400\n\tmov a3, a2' "$small"
    "$flixsched" schedule -q -o work/small-scheduled.s "$small"
    echo 'Opcode_add_Slot_inst_encode' >work/symbols
    table "Start-up, on a file of $(wc -l <"$small") lines (target: within 2x of GNU as)" \
        '22 7 7' Command 'Wall ms' Ratio
    if installed "$gnu_as" && measure 0 0.4 "$gnu_as" -o work/peer.o "$small"; then
        peer_wall=$wall
        row 'GNU as' "$(calc %.2f "$wall * 1000")"
    fi
    startup_row check check "$small"
    startup_row 'check --format=sarif' check --format=sarif "$small"
    startup_row schedule schedule "$small"
    startup_row verify verify "$small" work/small-scheduled.s
    startup_row run run "$small"
    startup_row report report "$small"
    startup_row 'report --format=json' report --format=json "$small"
    startup_row 'report --format=html' report --format=html "$small"
    startup_row isa isa add
    startup_row import import work/symbols
}

bench_library() {
    local input=gcc-small.s job command_wall
    gcc_input 200000 "$input" || { input=work/functions.s && "$tools/generate" functions 40000 >"$input"; }
    table "The library against the command, on $(instructions "$input") instructions (target: no slower, within 10% of noise)" \
        '8 9 9 7' Job 'Command s' 'Library s' Ratio
    for job in check schedule report; do
        measure 0 1.5 "$flixsched" "$job" "$input" || continue
        command_wall=$wall
        measure 0 1.5 "$tools/library" "$job" "$input" || continue
        judge %.2fx "$wall / $command_wall" '<= 1.1'
        row "$job" "$(calc %.3f "$command_wall")" "$(calc %.3f "$wall")" "$figure"
    done
}

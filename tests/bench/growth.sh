# shellcheck shell=bash disable=SC2154
# What ten times the input costs, by CPU time so that other work on the machine matters little.

# SHAPE:COUNT:DESCRIPTION. The large input has COUNT times SCALE of them, and the small a tenth.
growth_shapes=(
    'block:100000:operations in one block'
    'blocks:100000:tiny blocks'
    'stores:10000:stores in one block'
    'nest:2000:nested loops'
    'switch:20000:cases of a switch'
    'macros:20000:nested macro calls'
    'files:10000:small files'
    'errors:200000:lines with errors'
    'loop:10000:operations in one loop'
    'loops:1000:loops in one function'
    'functions:20000:small functions'
)

# make_shape SHAPE COUNT: fills work/COUNT with the input files.
make_shape() {
    rm -rf "work/$2"
    mkdir "work/$2"
    if [ "$1" = files ]; then
        "$tools/generate" block 14 >work/one.s
        awk -v count="$2" '{ text = text $0 "\n" } END { for (i = 0; i < count; i++) {
            file = "work/" count "/" i ".s"; printf "%s", text >file; close(file) } }' work/one.s
    else
        "$tools/generate" "$1" "$2" >"work/$2/input.s"
    fi
}

# measure_job STATUS JOB COUNT
measure_job() {
    local inputs=("work/$3"/*.s) more=()
    case $2 in
    schedule) more=(--werror -o "work/$3/scheduled") ;;
    verify) more=("work/$3/scheduled") ;;
    esac
    measure "$1" 0.3 "$flixsched" "$2" "${inputs[@]}" "${more[@]}"
}

# growth_rows SHAPE COUNT DESCRIPTION
growth_rows() {
    local jobs=(check schedule verify report) job status=0 small_cpu small_mib time title="$2 $3"
    [ "$1" != files ] || jobs=(check)
    [ "$1" != errors ] || jobs=(check schedule) status=1
    make_shape "$1" $(($2 / 10))
    make_shape "$1" "$2"
    for job in "${jobs[@]}"; do
        measure_job "$status" "$job" $(($2 / 10)) || continue
        small_cpu=$cpu small_mib=$mib
        measure_job "$status" "$job" "$2" || continue
        judge %.1fx "$cpu / $small_cpu" '<= 12.5'
        time=$figure
        judge %.1fx "$mib / $small_mib" '<= 12.5'
        row "$title" "$job" "$(calc %.3f "$small_cpu")" "$(calc %.3f "$cpu")" "$time" \
            "$(calc %.0f "$mib")" "$figure"
        title=
    done
}

bench_growth() {
    local entry shape count description
    table 'Growth from a tenth of each input to the whole (target: about 12x at most)' \
        '31 8 11 7 8 8 7' Input Command 'Tenth CPU s' 'CPU s' Time 'Peak MiB' Memory
    for entry in "${growth_shapes[@]}"; do
        IFS=: read -r shape count description <<<"$entry"
        [[ " ${SHAPES:-$shape} " != *" $shape "* ]] || growth_rows "$shape" $((count * ${SCALE:-1})) "$description"
    done
}

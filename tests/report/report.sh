#!/bin/bash
# The facts of a report, in its three formats.
# shellcheck source=tests/report/json.sh
. "$SOURCE_DIR/tests/report/json.sh"
kernels=$SOURCE_DIR/examples/kernels

cp "$SOURCE_DIR"/tests/report/cases/*.s .
for input in *.s; do
    expect 0 "$FLIXSCHED" report "$input"
    diff -u "$SOURCE_DIR/tests/report/cases/${input%.s}.txt" stdout || fail "the report on $input changed"
done

expect 0 "$FLIXSCHED" report --format=json recurrence.s
holds stdout '.functions[0].loops[0] | .cycles_per_iteration == 8, .budget == 6, .stall_cycles == 5,
    (.bounds | .recurrence == 5, .through == "a2", .chain == [0]), .registers.a.used == 3,
    (.timeline[1].stall | .cycles == 4, .rule == "H2", .register == "a2", .producer.line == 8,
        .consumer.text == "l32i a5, a2, 4"),
    .timeline[0].other_stall.producer.line == 5,
    any(.dependences[]; . == {from: 0, to: 0, register: "a2", latency: 5, carried: true, on_chain: true})'
expect 0 "$FLIXSCHED" report --format=json bundles.s
holds stdout '.functions[0].loops | map(.depth) == [1, 2], .[0].bytes > .[1].bytes,
    (.[1] | .macs == {count: 64, per_cycle: 64, peak: 64}, .registers.v.live == 2,
        (.timeline[0] | .format == "F0", .ports.memory == 2, [.operations[].slot] == [0, 1, 2]))'

# Each kernel: the yardstick, every bundle shown once, and cycles that add up.
while read -r kernel as_written _; do
    expect 0 "$FLIXSCHED" report --format=json -O2 "$kernels/$kernel.s"
    holds stdout ".functions[0].loops[] | select(.innermost) | .cycles_per_iteration == $as_written"
    holds stdout '.functions[0] | ., .scheduled | .bundles == ([.loops[], .blocks[] | .timeline[]?] | length),
        .bytes == ([.loops[], .blocks[] | .timeline[]?.bytes] | add),
        (.loops[] | select(.innermost) | .cycles == ([.timeline[] | (.duration // 1) + (.stall.cycles // 0)] | add),
            .cycles_per_iteration >= (.bounds | .resource // 0, .recurrence // 0))'
done < <(tail -n +2 "$kernels/yardsticks.tsv")

expect 0 "$FLIXSCHED" report --format=html "$kernels/biquad_f32.s"
has stdout '<b>Input</b>.*<b>15</b> cycles an iteration'
has stdout '<b>Scheduled</b>.*as fast'
has stdout '<path class="arrow stalls'
has stdout '<path class="arrow chain carried'
lacks stdout 'https?:|src=|href=|<script|@import|url\([^#]'
for element in div section svg g table dl details h3; do
    [ "$(grep -o "<${element}[ >]" stdout | wc -l)" = "$(grep -o "</$element>" stdout | wc -l)" ] ||
        fail "<$element> is not balanced"
done

# Many functions come out the same on any number of threads, and one can be chosen.
for ((i = 0; i < 400; i++)); do
    sed "s/sum_list/f$i/; s/\.Lend/.Lend$i/" recurrence.s
done >many.s
for format in text json html; do
    expect 0 "$FLIXSCHED" report --format=$format -j1 -o one many.s
    expect 0 "$FLIXSCHED" report --format=$format -j3 -o three many.s
    cmp one three || fail "the $format report depends on the threads"
done
expect 0 "$FLIXSCHED" report --format=json -j3 many.s
holds stdout '[.functions[].name] == [range(400) | "f\(.)"]'
expect 0 "$FLIXSCHED" report --format=json --function f7 many.s
holds stdout '[.functions[].name] == ["f7"]'
expect 2 "$FLIXSCHED" report --function absent many.s
printf '.global f, g\nf:\ng: movi a2, 1\nl32i a2, a3, 2000\nret\n' >alias.s
expect 0 "$FLIXSCHED" report --function g alias.s
has stdout 'that line takes 6 cycles'

: >empty.s
expect 0 "$FLIXSCHED" report --format=json empty.s
holds stdout '.functions == []'
printf 'my_op a2\nret\n' >unknown.s
expect 0 "$FLIXSCHED" report --unknown=barrier unknown.s
has stdout 'cycle counts are incomplete'

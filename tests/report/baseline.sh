#!/bin/bash
# Only regressions fail against a baseline.
# shellcheck source=tests/report/json.sh
. "$SOURCE_DIR/tests/report/json.sh"

cat >original.s <<'END'
	.global f, g
f:	l32i a3, a2, 0
	beqz a3, .L7
	loop a5, .L4
	addi a6, a6, 1
	xor a7, a7, a6
.L4:	loop a5, .L7
	l32i a8, a2, 4
	add a9, a9, a8
.L7:	ret
g:	mull a2, a2, a2
	add a2, a2, a3
	ret
END

# edited STATUS SED_ARGUMENT...: checks an edited copy against the baseline.
edited() {
    sed "${@:2}" original.s >k.s
    expect "$1" "$FLIXSCHED" check --werror --baseline base.json k.s
}

cp original.s k.s
expect 1 "$FLIXSCHED" check --werror k.s
expect 0 "$FLIXSCHED" check --write-baseline base.json ./k.s
holds base.json '.baseline_version == 1, (.files["k.s"] | .g.cycles == 5, [.f.loops[].cycles] == [2, 3],
    .g.findings["warning H1: add a2, a2, a3"] == {count: 1, stall: 2})'
edited 0 ''
lacks stdout .
expect 0 "$FLIXSCHED" check --format=json --baseline base.json k.s
holds stdout '.findings == [], .summary.accepted == 3'

# Moved lines, comments, spacing and renumbered labels change nothing, in the check or the file.
edited 0 -e '1i # a header\n\n' -e 's/\.L7/.L91/; s/\.L4/.L7/; s/, /,/g; s/ret/& # done/'
expect 0 "$FLIXSCHED" check --write-baseline again.json k.s
cmp base.json again.json || fail "the baseline is not stable"

edited 0 's/mull/add/'
edited 1 's/^g:/&\tmovi a4, 1\n/'
has stdout "error: 'g' takes 6 cycles on its longest path, up from 5 in the baseline \[baseline\]"
lacks stdout warning
edited 1 's/add a2, a2, a3/add a2, a2, a4/'
has stdout 'warning.*\[H1\]'
lacks stdout error

# A slower loop fails even where the function as a whole is no slower.
edited 1 -e '/xor a7/a xor a7, a7, a7' -e 's/l32i a8, a2, 4/movi a8, 4/'
has stdout '^k.s:5:.*this loop takes 3 cycles an iteration, up from 2'
lacks stdout 'longest path'

# A new loop is not mistaken for an old one that has moved down.
edited 1 '/loop a5, .L4/i loop a5, .L1\nmull a6, a6, a6\nmull a6, a6, a6\n.L1:'
lacks stdout 'this loop'

# An accepted finding covers only as many as there were, and stalls no longer than they were.
edited 1 '/add a2, a2, a3/a mull a2, a2, a2\nadd a2, a2, a3'
has stdout '1 warning \(1 H1\); 3 more accepted'
jq '.files["k.s"].g.findings[].stall = 1' again.json >base.json
edited 1 ''
has stdout 'warning.*\[H1\]'

# Writing one file's entry keeps the others', and the order of the files does not matter.
cp original.s other.s
expect 0 "$FLIXSCHED" check --baseline again.json other.s
has stdout "note: the baseline has no file named 'other.s'"
expect 0 "$FLIXSCHED" check --write-baseline again.json other.s
expect 0 "$FLIXSCHED" check --write-baseline both.json other.s k.s
cmp again.json both.json || fail "the baseline depends on how it was made"

# refused PATTERN: base.json gives a located error, and no finding is accepted in silence.
refused() {
    local status=0
    "$FLIXSCHED" check --baseline base.json k.s >said 2>&1 || status=$?
    [ "$status" = 1 ] || [ "$status" = 2 ] || fail "a bad baseline gave status $status"
    has said "^base.json:[0-9]+:[0-9]+: error: .*$1"
}

head -n 9 again.json >base.json
refused damaged
sed '5i <<<<<<< HEAD' again.json >base.json
refused damaged
has said '^base.json:5:'
: >base.json
refused damaged
echo '[1]' >base.json
refused 'not a baseline'
jq '.baseline_version = 2' again.json >base.json
refused 'version 2.*newer'
for damage in '.cycles = "5"' '.cycels = 5' '.loops = [{cycles: 1}]' '.findings[].count = -1'; do
    jq ".files[\"k.s\"].g |= ($damage)" again.json >base.json
    refused "the entry for 'g' in 'k.s' is not valid"
done

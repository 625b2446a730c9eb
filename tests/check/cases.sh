#!/bin/bash
# Each file in cases/ marks the findings that it must give, and may give no others. A mark is
# `#! RULE` or `#! RULE: PART OF THE MESSAGE`; a line `# options: ...` adds options.
# shellcheck source=tests/support/lib.sh
. "$SOURCE_DIR/tests/support/lib.sh"

compare() {
    awk '
        FNR == NR {
            count = split($0, marks, /#! /)
            for (i = 2; i <= count; i++) {
                sub(/ +$/, "", marks[i])
                rule = text = marks[i]
                sub(/:.*/, "", rule)
                sub(/^[^:]*(: |$)/, "", text)
                wanted[FNR, rule] = text
            }
            next
        }
        /^[^ ]+:[0-9]+:[0-9]+: (error|warning): / {
            split($0, place, ":")
            key = place[2] SUBSEP substr($NF, 2, length($NF) - 2)
            if (key in wanted && (wanted[key] == "" || index($0, wanted[key])))
                delete wanted[key]
            else
                print "unexpected: " $0
        }
        END {
            for (key in wanted) {
                split(key, part, SUBSEP)
                print "missing: line " part[1] ": " part[2] ": " wanted[key]
            }
        }' "$1" "$2"
}

for case in "$SOURCE_DIR"/tests/check/cases/*.s; do
    name=$(basename "$case")
    cp "$case" "$name"
    read -ra options < <(sed -n 's/^# options: //p' "$name" && echo)
    status=0
    "$FLIXSCHED" check --werror "${options[@]}" "$name" >found || status=$?
    compare "$name" found | sed "s/^/$name: /" >>faults
    wanted=$(grep -q '#! ' "$name" && echo 1 || echo 0)
    [ "$status" = "$wanted" ] || echo "$name: exited $status" >>faults
done
[ ! -s faults ] || fail "$(cat faults)"

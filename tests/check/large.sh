#!/bin/bash
# The text of a large file is put away as it is read, and that of standard input is kept. With each
# line far from the others, a finding that looks at text that is away would differ between the two.
# shellcheck source=tests/support/lib.sh
. "$SOURCE_DIR/tests/support/lib.sh"

spread() {
    awk 'BEGIN { for (gap = "-"; length(gap) < 65536;) gap = gap gap; gap = "# " gap }
         { print; print gap }
         END { for (i = 0; i < 32; i++) print gap }' "$1"
}

compare() {
    "$FLIXSCHED" check --strict "$@" '<stdin>' >shelved || true
    "$FLIXSCHED" check --strict "$@" - <'<stdin>' >kept || true
    [ -s kept ] || fail "$case gave no output"
    cmp -s shelved kept || fail "$case $*: $(diff shelved kept)"
}

for case in "$SOURCE_DIR"/tests/{check,read}/cases/*.s; do
    spread "$case" >'<stdin>'
    compare --format=json
    [[ $case != */slot.s ]] || compare --format=sarif
done

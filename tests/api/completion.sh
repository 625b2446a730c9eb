#!/bin/bash
# Bash completion.
# shellcheck source=common.sh
. "$SOURCE_DIR/tests/api/common.sh"

# shellcheck source=../../src/cli/completion.bash
. "$SOURCE_DIR/src/cli/completion.bash"

# completes WANTED WORD...: the words are those that Bash would split the line into.
completes() {
    local wanted=$1
    shift
    COMP_WORDS=(flixsched "$@")
    COMP_CWORD=$#
    _flixsched flixsched
    [ "${COMPREPLY[*]}" = "$wanted" ] || fail "'$*' gives '${COMPREPLY[*]}', not '$wanted'"
}
completes 'run report' r
completes '--serial' schedule --se
completes '' check --se
completes '--format=' check --f
completes 'text json sarif' check --format =
completes 'html' report --format = h
completes 'barrier' schedule --unknown b
completes '-O0 -O1 -O2 -O3' schedule -O
completes '-Wno-stall -Wno-stale-read' check -Wno-sta
completes 'loopgtz loopgtz.w15' isa loopg
completes '' check sax

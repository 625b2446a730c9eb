#!/bin/bash
# The checker agrees with the vendor's tools on each line that they are known to have judged.
# shellcheck source=tests/support/lib.sh
. "$SOURCE_DIR/tests/support/lib.sh"

lines=$SOURCE_DIR/../shared/isa/vendor-lines.tsv
[ -f "$lines" ] || skip "$lines is absent"

count=0
while IFS=$'\t' read -r verdict format text _; do
    count=$((count + 1))
    # Where the vendor's choice of format is known, naming it must be legal too.
    named=${text/#\{/\{ $format;}
    [[ $format = [FN]* ]] || named=
    printf '%s\n%s\nnop\n.L1:\nend:\nnop\n' "$text" "$named" >line.s
    case $verdict in
    accepted) "$FLIXSCHED" check line.s >found || fail "refused '$text': $(cat found)" ;;
    rejected) expect 1 "$FLIXSCHED" check line.s ;;
    decoded)
        # Such bytes may not be code, so only their slots are sure to be right.
        "$FLIXSCHED" check line.s >found || has found 'error: .*\[(double-write|operand)\]'
        lacks found '\[(slot|store-slot|syntax|unknown-opcode)\]'
        ;;
    *) fail "unknown verdict '$verdict'" ;;
    esac
done < <(tail -n +2 "$lines")
[ "$count" -gt 300 ] || fail "read only $count lines"

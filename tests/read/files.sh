#!/bin/bash
# The preprocessor and included files: how they are found, and how they fail.
# shellcheck source=tests/support/lib.sh
. "$SOURCE_DIR/tests/support/lib.sh"
need cpp
describe=$BUILD_DIR/tests/read/describe

# No shell sees a file's name or a definition.
mkdir 'a dir'
echo '#define TWO 2' >'a dir/two.h'
printf '#include "two.h"\nmovi a2, TWO + N\n' >'a dir/x; touch made.S'
expect 0 "$describe" -D 'N=(1<<2)' -D 'M=; touch made.S' 'a dir/x; touch made.S'
has stdout 'movi a2,6'
[ ! -e made.S ] || fail "a shell ran"

# Text that is not the named file's goes through standard input, and keeps the name.
mkfifo pipe.S
printf '#define X v1\n\nadd a2, a3, X\n' >pipe.S &
expect 1 "$describe" pipe.S
has stdout '^pipe.S:3:.*not .v1.'

printf 'nop\n#error no such core\n#include "absent.h"\n' >bad.S
expect 1 "$describe" bad.S
has stdout '^bad.S:2:1: error: #error no such core'
has stdout '^bad.S:3:1: error: absent.h'
expect 1 "$describe" -P ./absent bad.S
has stdout "cannot run the preprocessor './absent'"
expect 1 "$describe" -P false bad.S
has stdout "the preprocessor 'false' failed"
echo 'movi a2, N' >plain.S
expect 0 "$describe" -P 'cpp -DN=9' plain.S
has stdout 'movi a2,9'

printf 'nop\nmistake\n' >'a dir/inner.inc'
printf '\n.include "inner.inc"\n' >'a dir/outer.s'
expect 1 "$describe" 'a dir/outer.s'
has stdout '^a dir/inner.inc:2:1: error: unknown opcode'
has stdout 'a dir/outer.s:2: in the file included here'
echo '.include "self.s"' >self.s
expect 1 "$describe" self.s
has stdout 'nest more than 100 deep \[limit\]'
printf 'a\0b' >binary.inc
echo '.include "binary.inc"' >binary.s
expect 1 "$describe" binary.s
has stdout '^binary.s:1:.*NUL'

# The manual's counter leaves one block.
sed -n '/^\t/p' "$SOURCE_DIR/docs/input.md" >counter.s
expect 0 "$describe" counter.s
has stdout 's32i a5,a3,12'
lacks stdout 'block 1'

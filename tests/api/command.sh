#!/bin/bash
# Usage, exit statuses, standard input, and what goes to which stream.
# shellcheck source=common.sh
. "$SOURCE_DIR/tests/api/common.sh"

expect 0 flixsched --version
has stdout '^flixsched [0-9]+\.[0-9]+\.[0-9]+$'
expect 2 flixsched
has stderr '^usage:'
expect 2 flixsched chekc clean.s
has stderr "no command 'chekc'"

# Every command has help with an example, and the manual has every option.
sed 's/\\-/-/g' "$SOURCE_DIR/man/flixsched.1" >manual
for command in check schedule verify run report isa import; do
    expect 0 flixsched $command --help
    has stdout "^  .*flixsched $command"
    while read -r option; do
        has manual "$option"
    done < <(grep -oE -- ' --[a-z-]+' stdout)
done

refused() {
    local pattern=$1
    shift
    expect 2 flixsched "$@"
    has stderr "$pattern"
    is_empty stdout
}
refused 'check needs FILE' check
refused "'stall.s' is too many" schedule clean.s stall.s
refused 'needs BEFORE AFTER' verify clean.s
refused "no option '--serial'" check --serial clean.s
refused "no option '-x'" check -x clean.s
refused '-o needs an argument' schedule clean.s -o
refused "0 to 3, not '4'" schedule -O4 clean.s
refused "not '-1'" check -j -1 clean.s
refused "not '2x'" check --read-ports 2x clean.s
refused "not 'html'" check --format=html clean.s
refused "not 'sarif'" report --format=sarif clean.s
refused "'slot' is not a warning" check -Wno-slot clean.s
refused 'only once' verify - -
refused 'is an input' report -o ./clean.s clean.s
refused 'command must come before' -O1 schedule clean.s
refused 'cannot read absent.s: No such file' schedule absent.s
refused 'cannot read \.: Is a directory' report .
refused "no function 'g'" report --function g saxpy_f32.s
refused 'NAME=LANES' run --buffer x clean.s
refused 'cannot read absent.bin' run --buffer x=@absent.bin clean.s

# check: findings on standard output.
expect 0 flixsched check clean.s
lacks stdout 'error:|warning:'
expect 0 flixsched check stall.s
has stdout '^stall.s:2:[0-9]+: warning: .*\[H2\]$'
is_empty stderr
expect 1 flixsched check --werror stall.s
expect 1 flixsched check stall.s -Werror
expect 0 flixsched check --werror -Wno-H2 stall.s
expect 1 flixsched check - <error.s
has stdout '^<stdin>:1:[0-9]+: error: '
cp error.s ./-e.s
expect 1 flixsched check -- -e.s
expect 2 flixsched check absent.s error.s
has stderr 'absent.s'
has stdout '^error.s:1:'
: >empty.s
expect 0 flixsched check empty.s
expect 0 flixsched schedule empty.s
is_empty stdout

# schedule: text on standard output, all else on standard error.
expect 0 flixsched schedule saxpy_f32.s
has stderr '^saxpy_f32.s: [0-9]+ -> [0-9]+ cycles, [0-9]+ -> [0-9]+ bytes'
[ "$(wc -l <stderr)" = 1 ] || fail "the summary is not one line: $(cat stderr)"
mv stdout default.s
expect 0 flixsched schedule -q -O2 - <saxpy_f32.s
same stdout default.s
is_empty stderr
expect 1 flixsched schedule error.s
has stderr '^error.s:1:'
is_empty stdout
printf '.rept 2\n\taddi a2, a2, 1\n.endr\n' >macro.s
expect 0 flixsched schedule macro.s
has stderr 'note: the output is the expansion'

expect 0 flixsched schedule --check -o default.s saxpy_f32.s
echo '# edited' >>default.s
cp default.s edited.s
expect 1 flixsched schedule --check -o default.s saxpy_f32.s
has stderr "^default.s:$(wc -l <default.s):1: error: .*stale"
same default.s edited.s
expect 1 flixsched schedule --check -o absent.s saxpy_f32.s
[ ! -e absent.s ] || fail '--check wrote a file'
expect 1 flixsched schedule --check saxpy_f32.s

# verify
expect 0 flixsched verify saxpy_f32.s default.s
has stdout '^proved: '
has stdout 'noalias'
sed 's/add /sub /' clean.s >changed.s
expect 1 flixsched verify clean.s changed.s
has stdout '^refuted: '
expect 1 flixsched verify clean.s error.s
has stderr '^error.s:1:'
is_empty stdout

# run
expect 0 flixsched run clean.s --arg 0 --arg 40 --arg 2
has stdout '^a2 = 42$'
has stdout '^[0-9]+ cycles: '
printf 'abcd' >in.bin
expect 0 flixsched run stall.s --buffer b=@in.bin --arg b --save b=out.bin --print a4:x32 --trace
same in.bin out.bin
has stdout '^a4:x32 = (0x)?64636262$'
has stdout 'movi a5, 7'
has stdout '^ +1  H2 +stall.s:2: addi a4, a4, 1$'
expect 1 flixsched run stall.s --arg 1 --save a4=fault.bin
has stderr '^stall.s:1:'
[ ! -e fault.bin ] || fail 'a run that faulted saved a file'

# report
expect 0 flixsched report saxpy_f32.s
has stdout saxpy_f32
expect 0 flixsched report --format=html -o page.html saxpy_f32.s
has page.html '<svg'
expect 1 flixsched report error.s
is_empty stdout

#!/bin/bash
# Each option reaches the part that it is meant for.
# shellcheck source=common.sh
. "$SOURCE_DIR/tests/api/common.sh"

mkdir include
echo 'add a2, a3, a4' >include/body.inc
echo '.include "body.inc"' >includes.s
expect 1 flixsched check includes.s
expect 0 flixsched check -I include includes.s

printf '.ifndef WIDE\nadd a2\n.endif\n' >symbol.s
expect 1 flixsched check symbol.s
expect 0 flixsched check --defsym WIDE=1 symbol.s

printf '#include "body.inc"\naddi a2, REG, 1\n' >defines.S
expect 1 flixsched check -Iinclude defines.S
expect 0 flixsched check -Iinclude -DREG=a5 defines.S
expect 0 flixsched check -Iinclude --cpp='cpp -DREG=a5' defines.S

echo 'my_tie_op a4, a5' >unknown.s
expect 1 flixsched check unknown.s
expect 0 flixsched schedule --unknown=barrier unknown.s
has stderr 'incomplete'
expect 1 flixsched schedule --unknown=barrier --werror unknown.s
is_empty stdout

echo '{ ivp_lv2nx8_i v4, a2, 0; ivp_lv2nx8_i v5, a2, 64; nop; ivp_addnx16 v1, v2, v3 }' >ports.s
expect 0 flixsched check ports.s
expect 1 flixsched check --read-ports 1 ports.s
has stdout '\[read-ports\]'
expect 1 flixsched check --write-ports 1 ports.s
has stdout '\[write-ports\]'

printf 'version 1\nopcode sub confirmed=x24 likely=N0.3\n' >likely.tbl
echo '{ l32i a5, a6, 0; nop; nop; sub a2, a3, a4 }' >likely.s
printf 'l32i a5, a6, 0\nsub a2, a3, a4\n' >pair.s
expect 0 flixsched check --werror --tables likely.tbl likely.s
expect 1 flixsched check --werror --strict --tables likely.tbl likely.s
has stdout '\[unconfirmed\]'
expect 0 flixsched schedule --tables likely.tbl pair.s
lacks stdout '\{'
expect 0 flixsched schedule --tables likely.tbl --trust-likely pair.s
has stdout '\{'

expect 0 flixsched schedule -O0 pair.s
same stdout pair.s
expect 0 flixsched schedule --serial dot_i8.s
lacks stdout '\{'
head -n 2 stall.s >tight.s
expect 0 flixsched schedule tight.s
has stdout 'allow H2'
expect 0 flixsched schedule --bubbles tight.s
has stdout 'nop'
expect 0 flixsched schedule -O3 --conflicts 1 dot_i8.s

echo 'call0 far' >call.s
expect 0 flixsched schedule call.s
has stderr ' 3 -> 3 bytes'
expect 0 flixsched schedule --longcalls call.s
has stderr ' 6 -> 6 bytes'

# The limit on findings spans files, puts errors first, and does not apply to JSON.
for _ in $(seq 75); do cat stall.s; done >warnings.s
for _ in $(seq 75); do cat error.s; done >errors.s
shown() {
    [ "$(grep -cE -- "$1" stdout)" = "$2" ] || fail "not $2 of '$1': $(tail stdout)"
}
expect 1 flixsched check warnings.s errors.s
shown ': error: ' 75
shown ': warning: ' 25
has stdout 'H2.* 75|75 .*H2'
expect 1 flixsched check --max-findings 0 warnings.s errors.s
shown ': warning: ' 75
expect 1 flixsched check --max-findings=3 warnings.s errors.s
shown ': (error|warning): ' 3
expect 1 flixsched check --format=json warnings.s errors.s
[ "$(grep -o '"message": *"[^"]*stalls' stdout | wc -l)" = 75 ] || fail 'JSON left findings out'

# A baseline grows by the files given, and keeps the others.
cp stall.s other.s
expect 0 flixsched check --write-baseline accepted stall.s
expect 1 flixsched check --werror --baseline accepted stall.s other.s
expect 0 flixsched check --write-baseline accepted other.s
expect 0 flixsched check --werror --baseline accepted stall.s other.s
expect 2 flixsched check --baseline absent stall.s
expect 2 flixsched check --write-baseline clean.s stall.s
has clean.s 'add a2'

# Colour and progress belong to terminals.
escape=$'\033'
expect 0 flixsched check stall.s
lacks stdout "$escape"
NO_COLOR=1 expect 0 flixsched check --color=always stall.s
has stdout "$escape"
expect 0 flixsched schedule -O3 dot_i8.s
lacks stderr searching

need script
on_terminal() {
    TERM=${terminal-xterm} expect 0 script -qec "$1" /dev/null </dev/null
}
on_terminal 'flixsched check stall.s'
has stdout "$escape"
NO_COLOR=1 on_terminal 'flixsched check stall.s'
lacks stdout "$escape"
terminal=dumb on_terminal 'flixsched check stall.s'
lacks stdout "$escape"
on_terminal 'flixsched check --color=never stall.s'
lacks stdout "$escape"
on_terminal 'flixsched check -o findings stall.s'
lacks findings "$escape"
on_terminal 'flixsched schedule -O3 -o out.s dot_i8.s'
has stdout 'searching'

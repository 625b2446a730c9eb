#!/bin/bash
# The shim's dealings with the assembler, played here by a script that records them.
# shellcheck source=common.sh
. "$SOURCE_DIR/tests/api/common.sh"

mkdir real other include
cat >real/as <<'END'
#!/bin/sh
printf '%s\n' "$@" >arguments
cat >input
exit "${AS_STATUS-0}"
END
chmod +x real/as
ln -s "$FLIXSCHED" other/as
flixsched schedule -q stall.s >wanted
shim=$BUILD_DIR/shim/as
exec </dev/null

was_given() {
    printf '%s\n' "$@" | same - arguments
}

# On the PATH it passes over itself, however many times it is there.
expect 0 env PATH="$BUILD_DIR/shim:$PWD/other:$PWD/real:$PATH" as -o 'a b.o' stall.s -W
was_given -o 'a b.o' -W
same wanted input
is_empty stderr
expect 2 env PATH="$PWD/other" "$shim" stall.s
has stderr 'cannot find the real assembler'
expect 2 "$shim" --flixsched-as=other/as stall.s
has stderr 'leads back to the shim'
expect 2 "$shim" --flixsched-as=absent/as stall.s
has stderr 'cannot start absent/as'

export FLIXSCHED_AS=$PWD/real/as
AS_STATUS=7 expect 7 "$shim" stall.s
for standard_input in - -- -W; do
    expect 0 "$shim" $standard_input <stall.s
    same wanted input
done

# Users' text stays text.
# shellcheck disable=SC2016 # Nothing may expand it.
odd='$(touch expanded); "it'\''s".S'
cp stall.s "$odd"
expect 0 "$shim" -o "$odd.o" "$odd"
was_given -o "$odd.o"
same wanted input
[ ! -e expanded ] || fail 'a file name reached a shell'

expect 0 "$shim" --flixsched=-O0 stall.s
has input 'allow H2'
FLIXSCHED_FLAGS='-O0 --bubbles' expect 0 "$shim" stall.s
has input 'nop'
expect 0 "$shim" --no-allow-flix dot_i8.s
lacks input '\{'
expect 2 "$shim" --flixsched=--nonsense stall.s
has stderr "no option '--nonsense'"

printf '.if WIDE\nmovi a9, 9\n.endif\n' >include/body.inc
echo '.include "body.inc"' >includes.s
expect 0 "$shim" -I include --defsym WIDE=1 includes.s
was_given -I include --defsym WIDE=1
has input 'movi a9, 9'
echo "-Iinclude '--defsym=WIDE=0' \"includes.s\" -o a\\ b.o" >response
expect 0 "$shim" @response
was_given -Iinclude --defsym=WIDE=0 -o 'a b.o'
lacks input 'movi'

# Several files are one text, and a fault is on its own file's line.
printf 'WIDE = 1' >first.s
expect 0 "$shim" -Iinclude first.s includes.s
has input 'movi a9, 9'
rm arguments
expect 1 "$shim" clean.s error.s
has stderr '^error.s:1:'
[ ! -e arguments ] || fail 'the assembler ran after an error'

expect 0 "$shim" --version
was_given --version
expect 0 "$shim" --no-transform stall.s
was_given --no-transform stall.s

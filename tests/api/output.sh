#!/bin/bash
# An output is replaced whole or not at all, whatever goes wrong.
# shellcheck source=common.sh
. "$SOURCE_DIR/tests/api/common.sh"

flixsched schedule -q dot_i8.s >wanted
echo 'the old output' >old
mkdir out

# Runs a command that must fail and leave out/file, and nothing else, as it was.
survives() {
    local status=$1 pattern=$2
    shift 2
    cp old out/file
    expect "$status" "$@"
    has stderr "$pattern"
    same old out/file
    [ "$(ls -A out)" = file ] || fail "left behind: $(ls -A out)"
}

limited() (
    ulimit "$1" "$2"
    shift 2
    exec "$@"
)

cp dot_i8.s self.s
chmod 640 self.s
expect 0 flixsched schedule -o self.s self.s
same wanted self.s
[ "$(stat -c %a self.s)" = 640 ] || fail 'the mode changed'
(umask 027 && flixsched schedule -q -o new.s dot_i8.s)
[ "$(stat -c %a new.s)" = 640 ] || fail 'a new file ignored the umask'

mkdir links
ln -s ../target.s links/first
ln -s links/first second
expect 0 flixsched schedule -o second dot_i8.s
same wanted target.s
expect 0 flixsched schedule -o second clean.s
has target.s 'add a2'
[ -L second ] || fail 'a link was replaced'
[ -L links/first ] || fail 'a link was replaced'
ln -s circle circle
expect 2 flixsched schedule -o circle clean.s
has stderr 'cannot write circle'

expect 0 flixsched schedule -o /dev/null dot_i8.s
[ -c /dev/null ] || fail '/dev/null was replaced'
for name in - /dev/stdout /dev/fd/1; do
    flixsched schedule -q -o $name dot_i8.s | same wanted -
    cp old log
    flixsched schedule -q -o $name dot_i8.s >>log
    cat old wanted | same - log
done
mkfifo fifo
cat fifo >piped &
expect 0 flixsched schedule -o fifo dot_i8.s
wait $!
same wanted piped
expect 2 flixsched schedule -o out dot_i8.s
has stderr 'Is a directory'
expect 2 flixsched schedule -o absent/file dot_i8.s
has stderr 'cannot write absent/file: No such file'

cp error.s input.s
expect 1 flixsched schedule -o input.s input.s
same error.s input.s
survives 1 'error:' flixsched schedule -o out/file error.s
survives 1 'error:' flixsched report -o out/file error.s
survives 2 'absent.s' flixsched check -o out/file clean.s absent.s

# No room: the limit on a file's size stops the write part of the way through.
for _ in $(seq 500); do cat stall.s; done >long.s
survives 2 'cannot write out/file: File too large' \
    limited -f 1 flixsched schedule -o out/file long.s
for command in 'schedule dot_i8.s' 'check stall.s' --help 'run --trace clean.s'; do
    expect 2 bash -c "flixsched $command >/dev/full"
    has stderr 'cannot write standard output: No space left'
done

# A pipe whose reader has gone.
for command in 'schedule dot_i8.s' 'run --trace clean.s'; do
    expect 2 bash -c "exec 3<>fifo 4>fifo 3<&- && flixsched $command >&4"
    has stderr 'cannot write standard output: Broken pipe'
done

# An interrupt while it waits for input. Opening the pipe shows that it has got that far.
interrupted() (
    flixsched schedule -o out/file fifo &
    exec 3>fifo
    kill -TERM $!
    wait $!
)
survives 143 'interrupted' interrupted

# An interrupt, and a full disk, in the middle of writing.
if ! is_sanitized && strace -o /dev/null true 2>/dev/null; then
    survives 143 'interrupted' strace -o /dev/null -e inject=write:signal=TERM:when=1 \
        flixsched schedule -o out/file dot_i8.s
    survives 2 'No space left' strace -o /dev/null -e inject=write:error=ENOSPC:when=1 \
        flixsched schedule -o out/file dot_i8.s
fi

# A large schedule waits in a file with no name while it is proved.
awk '{ print } END { for (i = 0; i < 60000; i++) print "# a remark that makes the file large" }' \
    biquad_f32.s >spooled.s
flixsched schedule -q spooled.s >wanted
cp old out/file
chmod 640 out/file
expect 0 flixsched schedule -o out/file spooled.s
same wanted out/file
[ "$(stat -c %a out/file)" = 640 ] || fail 'the mode changed'
survives 2 'cannot write out/file: File too large' \
    limited -f 1000 flixsched schedule -o out/file spooled.s
if ! is_sanitized && strace -o /dev/null true 2>/dev/null; then
    survives 143 'interrupted' strace -o /dev/null -e inject=linkat:signal=TERM \
        flixsched schedule -o out/file spooled.s
    expect 0 strace -o trace -e inject=linkat:error=EPERM flixsched schedule -o out/file spooled.s
    has trace 'linkat.*INJECTED'
    same wanted out/file
fi

# Ever more memory, until there is enough. The sanitizers cannot start under such a limit.
is_sanitized && exit
for _ in $(seq 20); do cat long.s; done >large.s
for command in schedule report 'check --format=json'; do
    read -ra words <<<"$command"
    flixsched "${words[@]}" -o whole large.s 2>/dev/null
    failures=0
    for ((kilobytes = 10000; ; kilobytes += kilobytes / 3)); do
        cp old out/file
        if limited -v $kilobytes flixsched "${words[@]}" -j2 -o out/file large.s 2>stderr; then
            break
        elif [ $? != 2 ]; then
            fail "$command did not exit 2 in $kilobytes KiB: $(cat stderr)"
        fi
        has stderr '^flixsched: out of memory$'
        same old out/file
        failures=$((failures + 1))
    done
    same whole out/file
    [ $failures -gt 0 ] || fail "$command never ran out of memory"
done

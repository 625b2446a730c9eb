#!/bin/bash
# Runs the examples of the README, the guides and the man pages; see examples.awk.
# shellcheck source=common.sh
. "$SOURCE_DIR/tests/api/common.sh"

use_installed
missing=

# An example that needs a tool which is absent makes the test a skip, once the rest have passed.
can_run() {
    local tool
    for tool in xtensa-lx106-elf-gcc cmake jq; do
        if [[ $1 == *"$tool "* ]] && ! command -v $tool >/dev/null; then
            missing=$tool
            return 1
        fi
    done
}

script() {
    can_run "$1" || return 0
    bash -e -o pipefail -c "$1" >"$log" 2>&1 </dev/null || fail "$document: $1: $(cat "$log")"
}

# session COMMAND SHOWN TOLERANT: a command that shows no output, or is not tolerated, must succeed.
session() {
    local status=0 line printed
    can_run "$1" || return 0
    bash -o pipefail -c "$1" >"$log" 2>&1 </dev/null || status=$?
    [ $status = 0 ] || [[ $status == 1 && ($3 == 1 || -n $2) ]] ||
        fail "$document: '$1' exited $status: $(cat "$log")"
    printed=$(tr -s ' \t' ' ' <"$log")
    while read -r line; do
        while [ -n "$line" ]; do
            [[ $printed == *"${line%%...*}"* ]] ||
                fail "$document: '$1' did not print '${line%%...*}': $(cat "$log")"
            printed=${printed#*"${line%%...*}"}
            [[ $line == *...* ]] || break
            line=${line#*...}
        done
    done < <(tr -s ' \t' ' ' <<<"$2")
}

log=$PWD/log
for document in "$SOURCE_DIR"/{README.md,docs/{ci,integration,report}.md,man/*.[135]}; do
    folder=$scratch/in-$(basename "$document")
    mkdir "$folder"
    cd "$folder"
    cp -R "$SOURCE_DIR/examples" "$SOURCE_DIR"/examples/kernels/*.s .
    chmod -R u+w .
    awk -f "$SOURCE_DIR/tests/api/examples.awk" "$document" >"$folder.sh"
    has "$folder.sh" '^(script|session) '
    # shellcheck source=/dev/null
    . "$folder.sh"
done

# The examples of --help, with a stand-in for the vendor's library.
document=--help
echo 'void Opcode_add_Slot_inst_encode(void) {}' | cc -c -x c -o libisa-core.so -
script "$(flixsched --help | sed -n '/^Examples:/,/^$/s/^  //p')"
has site.tbl '^opcode add '

[ -z "$missing" ] || skip "$missing is not installed"

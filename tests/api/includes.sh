#!/bin/bash
# Each folder of src/ includes only the folders that it may know.
# shellcheck source=common.sh
. "$SOURCE_DIR/tests/api/common.sh"

declare -A may_include=(
    [base]=''
    [machine]='base'
    [program]='base machine'
    [read]='base machine program'
    [check]='base machine program'
    [schedule]='base machine program'
    [execute]='base machine program'
    [prove]='base machine program'
    [report]='base machine program read check schedule execute prove'
    [api]='base machine program read check schedule execute prove report'
    [cli]=''
)

# Prints each include under a root that breaks the rules. The command sees only the public header.
violations() (
    cd "$1"
    while IFS=: read -r file header; do
        folder=${file%%/*}
        [ -v "may_include[$folder]" ] || echo "$file: the folder has no rule"
        header=${header#src/}
        case $folder:$header in
        *..*) ;;
        cli:api/flixsched.h | machine:grammar/* | read:grammar/*) continue ;;
        *) [[ " $folder ${may_include[$folder]-} " != *" ${header%%/*} "* ]] || continue ;;
        esac
        echo "$file: $header"
    done < <(grep -rE --include='*.[ch]' '^ *# *include *"' -- * | sed -E 's/:[^"]*"([^"]*)".*/:\1/')
)

violations "$SOURCE_DIR/src" >found
is_empty found

mkdir -p tree/prove tree/cli
printf '#include "%s"\n' program/op.h schedule/graph.h >tree/prove/a.c
printf '#include "%s"\n' api/flixsched.h api/job.h >tree/cli/b.c
violations tree >found
printf 'cli/b.c: api/job.h\nprove/a.c: schedule/graph.h\n' | same - found

# shellcheck shell=bash
# Bash completion for flixsched. Options and their values come from --help, so it cannot go stale.

_flixsched_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2")
}

_flixsched_options() {
    local rule
    sed -nE 's/^  (-[a-zA-Z], |    )(--[a-z-]+=?).*/\2/p' <<<"$1"
    case $1 in *-OLEVEL*) echo -O0 -O1 -O2 -O3 ;; esac
    while read -r rule; do
        echo "-Wno-$rule"
    done < <(sed -n '/^Warnings:/{n;p;}' <<<"$1" | xargs -rn 1)
}

_flixsched() {
    local program=$1 word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local command=${COMP_WORDS[1]} help choices=
    COMPREPLY=()
    if [ "$COMP_CWORD" = 1 ] || [ "$command" = help ]; then
        help=$("$program" --help 2>/dev/null)
        _flixsched_offer "$(sed -nE '/^Commands:/,/^$/s/^  ([a-z]+) .*/\1/p' <<<"$help")
            --help --version" "$word"
        return
    fi
    # Bash splits --format=json into three words.
    if [ "$word" = = ]; then
        word=
    elif [ "$previous" = = ]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    help=$("$program" "$command" --help 2>/dev/null)
    if [[ $previous =~ ^--[a-z-]+$ && $help =~ $previous=([a-z]+(\|[a-z]+)+) ]]; then
        choices=${BASH_REMATCH[1]//|/ }
    fi
    if [ -n "$choices" ]; then
        _flixsched_offer "$choices" "$word"
    elif [[ $word == -* ]]; then
        _flixsched_offer "$(_flixsched_options "$help")" "$word"
        [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null || true
    elif [ "$command" = isa ] && [ "$previous" != --tables ]; then
        _flixsched_offer "$("$program" isa --list 2>/dev/null)" "$word"
    fi
}

complete -o default -F _flixsched flixsched

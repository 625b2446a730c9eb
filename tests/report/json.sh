# shellcheck shell=bash
# shellcheck source=tests/support/lib.sh
. "$SOURCE_DIR/tests/support/lib.sh"
need jq

# holds FILE FILTER [JQ_OPTION...]: the filter gives something, and all that it gives is true.
holds() {
    jq -e "${@:3}" "[$2] | length > 0 and all" "$1" >/dev/null || fail "$1 does not satisfy: $2"
}

#!/bin/bash
# Runs each example of docs/rules.md: it must break the rule that it stands under, and print the
# lines shown. Every rule must have one.
# shellcheck source=tests/support/lib.sh
. "$SOURCE_DIR/tests/support/lib.sh"

awk '
    /^### / { rule = $2; system("mkdir " rule) }
    /^```asm$/ { file = rule "/example.s"; next }
    /^```console$/ { file = rule "/shown"; next }
    /^```/ { file = "" }
    file && /^\$ / { print substr($0, 3) >(rule "/commands"); next }
    file { print >file }
' "$SOURCE_DIR/docs/rules.md"

rules=$(sed -n 's/^ *X([A-Z0-9_]*, "\([^"]*\)",.*/\1/p' "$SOURCE_DIR/src/base/diagnostics.h")
[ -n "$rules" ] || fail "found no list of rules"
for rule in $rules; do
    [ -f "$rule/commands" ] || fail "$rule has no example"
    (cd "$rule" && PATH=$BUILD_DIR:$PATH bash commands) >printed 2>&1 || true
    has printed "\\[$rule\\]\$"
    [ -f "$rule/shown" ] || continue
    while IFS= read -r line; do
        grep -qF -- "$line" printed || fail "$rule: '$line' is not among: $(cat printed)"
    done <"$rule/shown"
done

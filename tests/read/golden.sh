#!/bin/bash
# Each file in cases/ reads as its .expected says. A first line may give `options:` for describe.
# With UPDATE=1, it writes the .expected files instead.
# shellcheck source=tests/support/lib.sh
. "$SOURCE_DIR/tests/support/lib.sh"

cd "$SOURCE_DIR/tests/read/cases"
for input in *.s *.S *.lst; do
    read -ra options < <(sed -n '1s/.*options: \([^*]*\).*/\1/p' "$input"; echo)
    "$BUILD_DIR/tests/read/describe" "${options[@]}" "$input" >"$scratch/actual" || [ $? = 1 ]
    [ -z "${UPDATE:-}" ] || cp "$scratch/actual" "${input%.*}.expected"
    diff -u "${input%.*}.expected" "$scratch/actual" || fail "$input"
done

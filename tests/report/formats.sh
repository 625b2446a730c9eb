#!/bin/bash
# check's JSON, and what the SARIF specification and GitHub's documentation require.
# shellcheck source=tests/report/json.sh
. "$SOURCE_DIR/tests/report/json.sh"

mkdir -p 'my src' other
cat >'my src/k#1.s' <<'END'
	.global f
f:	l32i a3, a2, 0
	/* 😀é */ l32i a4, a3, 0
	/* 😀 */ { add a5, a6, a7; nop; s32i a6, a2, 0 }
	ret
END

expect 1 "$FLIXSCHED" check --format=json 'my src/k#1.s'
holds stdout '.version == 1, .summary.errors == 1, .summary.warnings == 1, .summary.rules.H2 == 1'
holds stdout '.findings[0] | .severity == "error", .line == 4, (.fix.text | test("s32i.*add"))'
holds stdout '.findings[1] | .file == "my src/k#1.s", .function == "f", .rule == "H2", .stall == 4,
    .line == 3, .column >= 15, .notes[0].line == 2'
expect 1 "$FLIXSCHED" check --format=json --max-findings=1 'my src/k#1.s'
holds stdout '(.findings | length) == 1, .summary.left_out == 1'

expect 1 "$FLIXSCHED" check --format=sarif -o log.sarif './other/../my src/k#1.s'
# shellcheck disable=SC2016
holds log.sarif '.version == "2.1.0", (."$schema" | test("^https://.*2\\.1\\.0")), (.runs | length) == 1'
holds log.sarif '.runs[0] | .tool.driver.name == "flixsched", .columnKind == "utf16CodeUnits",
    .invocations[0].executionSuccessful, (.results | length) == 2'
holds log.sarif '.runs[0].tool.driver.rules[] | .id, .help.text, .shortDescription.text,
    .fullDescription.text | length > 0 and length <= 1024 and (test("[{}]|\\(null\\)") | not)'
# shellcheck disable=SC2016
holds log.sarif '.runs[0] | .tool.driver.rules as $rules | .results[] | $rules[.ruleIndex].id == .ruleId,
    (.level | IN("error", "warning")), (.message.text | length > 0), (.locations | length == 1),
    (.partialFingerprints.primaryLocationLineHash | test("^[0-9a-f]+:1$"))'
holds log.sarif '.. | .physicalLocation? // empty | .artifactLocation.uri == "my%20src/k%231.s",
    (.region | .startLine >= 1, .startColumn >= 1, .endLine >= .startLine, .endColumn > .startColumn)'
holds log.sarif '.runs[0].results[1] | (.message.text | test("\\]\\(1\\)")),
    (.relatedLocations[0] | .id == 1, .physicalLocation.region.startLine == 2)'
holds log.sarif '.runs[0].results[].message.text | gsub("\\{\\{|\\}\\}"; "") | test("[{}]") | not'

# The fix, applied by its UTF-16 columns, mends the file. The emoji takes two units and four bytes.
read -r from to text < <(jq -r '.runs[0].results[0].fixes[0].artifactChanges[0].replacements[0] |
    "\(.deletedRegion.startColumn + 2) \(.deletedRegion.endColumn + 2) \(.insertedContent.text)"' log.sarif)
LC_ALL=C awk -v from="$from" -v to="$to" -v text="$text" \
    'NR == 4 { $0 = substr($0, 1, from - 1) text substr($0, to) } 1' 'my src/k#1.s' >mended.s
expect 0 "$FLIXSCHED" check mended.s

# Paths are relative to the working directory where they can be.
expect 1 "$FLIXSCHED" check --format=sarif "$(pwd -P)/my src/k#1.s"
holds stdout '.. | .uri? // empty | . == "my%20src/k%231.s"'
(cd other && expect 1 "$FLIXSCHED" check --format=sarif "$scratch/my src/k#1.s")
holds other/stdout '.. | .artifactLocation? // empty | (.uri | test("^file:///.*/my%20src/")), .uriBaseId == null'

# Fingerprints stay when lines move.
sed -i '1i # one more line' 'my src/k#1.s'
expect 1 "$FLIXSCHED" check --format=sarif 'my src/k#1.s'
fingerprints='.runs[0].results | map(.partialFingerprints)'
[ "$(jq "$fingerprints" stdout)" = "$(jq "$fingerprints" log.sarif)" ] || fail "fingerprints moved"

# A fix to a macro's expansion cannot be applied to the file; one beside the macro can.
cat >macro.s <<'END'
.macro m r
	{ add \r, a6, a7; nop; s32i a6, a2, 0 }
.endm
	m a5
	{ add a4, a6, a7; nop; s32i a6, a2, 0 }
END
expect 1 "$FLIXSCHED" check --format=sarif macro.s
holds stdout '.runs[0].results | (.[0] | .fixes == null,
    any(.relatedLocations[]; .physicalLocation.region.startLine == 4)), (.[1].fixes | length == 1)'

echo ret >clean.s
expect 0 "$FLIXSCHED" check --format=sarif clean.s
holds stdout '.runs[0].results == []'

awk 'BEGIN { for (i = 0; i < 25010; i++) print "add a2" }' >many.s
expect 1 "$FLIXSCHED" check --format=sarif many.s
holds stdout '.runs[0] | (.results | length) == 25000,
    (.invocations[0].toolExecutionNotifications[0].message.text | test("^10 more"))'

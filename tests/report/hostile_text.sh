#!/bin/bash
# Markup, quotes, control characters and invalid UTF-8 stay text in every format.
# shellcheck source=tests/report/json.sh
. "$SOURCE_DIR/tests/report/json.sh"
need iconv

odd=$'<img src=x>"\'&amp;\\\033[31m\a\xff\xc0\xaf\xed\xa0\x80\xe2\x80\xae[a](1){0}%s'
name=$odd$'\n.s'
label=$'f\xff\xc3\xa9'
cat >"$name" <<END
	.global $label
$label: # $odd
	loop a5, 1f
.L$label:
	l32i a3, /* </title></svg><script> $odd */ a2, 0 # $odd
	l32i /* $odd */ a2, a3, 0
1:	ret
END
printf '\tadd a2, a3, "%s"\n\t.error "%s"\n' $'<b>\033\xff' $'[a](1){0}\033\xff' >errors.s

# No invalid UTF-8, and no control character but tab and newline.
is_plain_text() {
    iconv -f UTF-8 -t UTF-32 "$1" >/dev/null || fail "$2 is not UTF-8"
    ! LC_ALL=C grep -aq $'[\001-\010\013-\037]' "$1" || fail "$2 has control characters"
}

for format in text json sarif; do
    expect 1 "$FLIXSCHED" check --format=$format "$name" errors.s
    is_plain_text stdout "check's $format"
    mv stdout check.$format
done
has check.text '^<img src=x>.*<1B>\[31m<07><FF>.*<U\+202E>.*<0A>\.s:[0-9]+:[0-9]+: warning'
holds check.json '.findings[] | select(.rule == "H2") | .function == "f\ufffdé",
    (.file | startswith("<img src=x>\"\u0027&amp;\\\u001b[31m\u0007\ufffd"), endswith("%s\n.s"))'
holds check.sarif '.. | .uri? // empty | test("^([A-Za-z0-9._~-]|%[0-9A-F]{2})+$")'
holds check.sarif '.. | .message?.text? // empty | (gsub("\\{\\{|\\}\\}"; "") | test("[{}]") | not),
    (contains("[a](1)") | not)'

for format in text json html; do
    expect 0 "$FLIXSCHED" report --format=$format "$name"
    is_plain_text stdout "report's $format"
    mv stdout report.$format
done
holds report.json '.functions[0] | .name == "f\ufffdé",
    (.loops[0].timeline[0].operations[0].text | contains("</title></svg><script>"))'
lacks report.html '<(img|script)'
has report.html '&lt;/title&gt;&lt;/svg&gt;&lt;script&gt; &lt;img src=x&gt;&quot;&#39;&amp;amp;'
has report.html '<h2>f&lt;FF&gt;é</h2>'

expect 0 "$FLIXSCHED" check --write-baseline baseline.json "$name"
is_plain_text baseline.json 'the baseline'
expect 0 "$FLIXSCHED" check --werror --baseline baseline.json "$name"
lacks stdout .

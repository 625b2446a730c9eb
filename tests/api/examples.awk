# Turns the examples of a Markdown file or a man page into a script for examples.sh.
#   A block fenced as sh is run, and must succeed.
#   In any other block that starts with "$ ", such lines are commands, and the others must appear
#   in order in what the command prints; "..." stands for anything.
#   A block whose first line is a comment holding just a file's name is written to that file.

function quoted(text) {
    gsub(/'/, "'\\''", text)
    return "'" text "'"
}

function finish_command() {
    if (command != "")
        print "session " quoted(command) " " quoted(shown) " " (fence == "" ? 0 : 1)
    command = shown = ""
}

function session(    i, continued) {
    for (i = 1; i <= count; i++) {
        if (continued) {
            command = command "\n" lines[i]
        } else if (lines[i] ~ /^\$ /) {
            finish_command()
            command = substr(lines[i], 3)
        } else {
            shown = shown lines[i] "\n"
        }
        continued = shown == "" && lines[i] ~ /\\$/
    }
    finish_command()
}

function finish_block(    i, text, words) {
    for (i = 1; i <= count; i++)
        text = text lines[i] "\n"
    split(lines[1], words, " ")
    if (fence == "sh")
        print "script " quoted(text)
    else if (lines[1] ~ /^\$ /)
        session()
    else if (lines[1] ~ /^(#|\/\*) [A-Za-z0-9_-]+\.[A-Za-z]+( \*\/)?$/)
        print "printf %s " quoted(text) " >" words[2]
    inside = count = 0
    lines[1] = ""
}

function plain(line) {
    gsub(/\\-/, "-", line)
    gsub(/\\\(aq/, "'", line)
    gsub(/\\\(dq/, "\"", line)
    gsub(/\\&|\\f[BIRP]/, "", line)
    gsub(/\\e/, "\\", line)
    return line
}

inside && /^(```|\.EE)$/ { finish_block(); next }
inside { lines[++count] = fence == "" ? plain($0) : $0; next }
/^```/ { inside = 1; fence = $0 == "```" ? "text" : substr($0, 4) }
/^\.EX$/ { inside = 1; fence = "" }

# shellcheck shell=bash disable=SC2154
# The large inputs. Those that a compiler makes are kept from one run to the next.

oracle=$SOURCE_DIR/tests/oracle
kernels=$SOURCE_DIR/examples/kernels

# cached FILE COMMAND...: makes the file from the command's output, unless it is there.
cached() {
    local file=$1
    shift
    [ -s "$file" ] || { "$@" >"$file.new" && mv "$file.new" "$file"; }
}

# gcc_input COUNT FILE: xxHash, stb_sprintf and a PNG writer, repeated.
gcc_input() {
    installed xtensa-lx106-elf-gcc csmith &&
        cached libs.s sh "$oracle/compile.sh" "$oracle/libs.c" - &&
        cached "$2" sh "$oracle/big.sh" "$1" libs.s
}

# csmith_input COUNT FILE: random programs at -O2 and -Os, from seeds that no test uses.
csmith_input() {
    local seed levels=(-O2 -Os)
    installed xtensa-lx106-elf-gcc csmith || return
    for seed in {9001..9024}; do
        cached "random$seed.c" sh "$oracle/gen.sh" "$seed" &&
            cached "random$seed.s" sh "$oracle/compile.sh" "random$seed.c" - "${levels[seed % 2]}" ||
            return
    done
    cached "$2" sh "$oracle/big.sh" "$1" random*.s
}

# vector_input COUNT FILE: the kernels in bundles, repeated until they hold so many operations.
vector_input() {
    local kernel
    for kernel in "$kernels"/*.s; do
        "$flixsched" schedule -q -O1 "$kernel" | sed "s/\.L/.L$(basename "$kernel" .s)/g" || return
    done >work/bundled.s
    sh "$oracle/big.sh" $(($1 * $(grep -c $'^\t[a-z]' work/bundled.s) / $(instructions work/bundled.s))) \
        work/bundled.s >"$2"
}

# loops_input FILE KIND LEAST MOST: the random loops, from seeds that nothing was tuned on, whose
# kind is vector or scalar and whose bodies have so many operations.
loops_input() {
    "$BUILD_DIR/tests/loop/generate" 50001 51000 | awk -v kind="$2" -v least="$3" -v most="$4" '
        function flush() {
            if ((text ~ /ivp_/ ? "vector" : "scalar") == kind && size >= least && size <= most)
                printf "%s", text
            text = ""
        }
        /^# seed/ { flush(); size = $4 }
        { text = text $0 "\n" }
        END { flush() }' >"$1"
}

# instructions FILE: how many operations it has, without the nops in bundles.
instructions() {
    sed 's/#.*//' "$1" | tr '{;' '\n' | grep -E '^[[:space:]]+[a-z]' | grep -cvw nop
}

# for_llvm FILE: llvm-mc knows few of GCC's directives, and does not relax a long srli.
for_llvm() {
    sed -E -e '/^\t\./d' -e 's/^\tsrli(\t.*, (1[6-9]|[23][0-9]))$/\tsrai\1/' "$1"
}

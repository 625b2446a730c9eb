#!/bin/bash
# Debug information leaves GCC's blocks exactly as they are without it.
# shellcheck source=tests/support/lib.sh
. "$SOURCE_DIR/tests/support/lib.sh"
need xtensa-lx106-elf-gcc

cat >f.c <<'END'
void use(int *);
static inline int twice(int x) { int y = x + x; return y ^ 5; }
int f(int *p, int n)
{
    int sum = 0, kept[4];
    for (int i = 0; i < n; i++)
        switch (p[i]) {
        case 0: sum += twice(n); break;
        case 1: use(kept); break;
        case 2: sum = twice(sum) - i; break;
        case 3: p[i] = twice(i); break;
        case 4: return -1;
        case 5: sum <<= 3;
        }
    return sum;
}
END

# blocks GCC_FLAG...: leaves the blocks, without data or asides, in ./blocks.
blocks() {
    xtensa-lx106-elf-gcc -S "$@" f.c
    expect 0 "$BUILD_DIR/tests/read/describe" f.s
    grep -vE '^(data|aside) ' stdout >blocks
    lacks blocks protected
}

for flags in -O0 -O2 -Os '-O2 -fPIC' '-O2 -mabi=windowed'; do
    read -ra words <<<"$flags"
    blocks "${words[@]}"
    mv blocks plain
    blocks "${words[@]}" -g -funwind-tables
    has stdout '^aside loc'
    has stdout '^aside cfi'
    diff plain blocks || fail "-g changes the blocks under $flags"
done

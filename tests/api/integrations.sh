#!/bin/bash
# The make rules, the CMake function and the pre-commit hook in examples/.
# shellcheck source=common.sh
. "$SOURCE_DIR/tests/api/common.sh"

examples=$SOURCE_DIR/examples
flixsched schedule -q -O1 dot_i8.s >wanted

echo 'addi a2, REG, 1' >defines.S
rules=(make -f "$examples/flixsched.mk" FLIXSCHEDFLAGS=-O1)
expect 0 "${rules[@]}" CPPFLAGS='-DREG=a7 -Wall' dot_i8.flix.s defines.flix.s dot_i8.fresh
same wanted dot_i8.flix.s
has defines.flix.s 'a7'
echo '# edited' >>dot_i8.flix.s
expect 2 "${rules[@]}" dot_i8.fresh
expect 2 "${rules[@]}" error.flix.s
[ ! -e error.flix.s ] || fail 'a failed rule left its target'

need git cmake
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE
git init -q repository
mkdir -p repository/.git/hooks
cp "$examples/pre-commit" repository/.git/hooks/
commit() {
    git -C repository -c user.name=test -c user.email=test@example.invalid commit -m change
}
cp error.s 'repository/a kernel.s'
git -C repository add .
cp clean.s 'repository/a kernel.s'
expect 1 commit
has stderr '^a kernel.s:1:'
git -C repository add .
cp error.s 'repository/a kernel.s'
expect 0 commit
git -C repository rm -qf 'a kernel.s'
expect 0 commit

mkdir -p 'a project/sub'
cp dot_i8.s 'a project/kernel.s'
cp clean.s 'a project/sub/kernel.s'
cat >'a project/CMakeLists.txt' <<END
cmake_minimum_required(VERSION 3.18)
project(kernels NONE)
include("$examples/Flixsched.cmake")
flixsched_schedule(scheduled SOURCES kernel.s sub/kernel.s OPTIONS -O1)
add_custom_target(kernels ALL DEPENDS \${scheduled})
END
expect 0 cmake -S 'a project' -B out
expect 0 cmake --build out
same wanted out/kernel.flix.s
has out/sub/kernel.flix.s 'add a2'
cp error.s 'a project/kernel.s'
touch -d '1 hour ago' out/kernel.flix.s
expect 2 cmake --build out

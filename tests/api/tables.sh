#!/bin/bash
# isa, import and --tables.
# shellcheck source=common.sh
. "$SOURCE_DIR/tests/api/common.sh"

expect 0 flixsched isa IVP_MULA2NX8
has stdout 'operand 1 +wv0-wv3 \(wvec\), read at stage 12, written at stage 12'
has stdout 'confirmed .*F0\.2'
has stdout 'basis +operands: stated'
has stdout 'value +real'
expect 0 flixsched isa l32i
has stdout 'immediate, 0\.\.1020'
has stdout 'memory +load of at most 4 bytes'
expect 0 flixsched isa sll
has stdout 'implicit +SAR, read at'
expect 0 flixsched isa mov
has stdout "^mov is the assembler's name"
expect 1 flixsched isa ivp_addnx61
has stderr "did you mean 'ivp_addnx16'"
expect 1 flixsched isa rsr
has stderr 'start with it: .*rsr\.'
expect 2 flixsched isa
expect 0 flixsched isa --list
[ "$(wc -l <stdout)" -ge 1435 ] || fail 'the list is short'

cat >nm.txt <<'END'
0000000000001000 t Opcode_add_Slot_inst_encode
0000000000001010 t Opcode_add_Slot_n0_s3_alu_encode
0000000000001020 t Opcode_add_n_Slot_inst16a_encode
0000000000001030 t Opcode_madd_s_Slot_n1_s2_mul_encode
0000000000001040 t Opcode_madd_s_Slot_f11_s3_alu_encode
0000000000001050 t Opcode_my_op_Slot_f0_s0_ldst_encode
0000000000001060 t Opcode_madd_s_Slot_f9_s0_ldst_encode
0000000000001070 d Opcode_sub_encode_fns
0000000000001080 t Field_t_Slot_inst_get
END
expect 0 flixsched import <nm.txt
mv stdout site.tbl
has stderr "^<stdin>:6:[0-9]+: warning: the tables lack 'my_op'"
has stderr "no slot 'f9_s0_ldst'"
has site.tbl '^opcode add\.n confirmed=x16 likely=none$'
has site.tbl '^# opcode my_op .*confirmed=F0\.0'
lacks site.tbl 'sub'
expect 0 flixsched isa --tables site.tbl madd.s
has stdout 'confirmed +N1\.2 F11\.3$'
has stdout 'likely +none$'

# The placements named are confirmed, and the others are ruled out.
echo '{ nop; nop; nop; add a2, a3, a4 }' >kept.s
echo '{ add a2, a3, a4; nop }' >lost.s
expect 0 flixsched check --strict --werror --tables site.tbl kept.s
expect 0 flixsched check lost.s
expect 1 flixsched check --tables site.tbl lost.s

# The library's source names each encoder twice.
awk '{ printf "static void\r\n%s (xtensa_insnbuf slotbuf)\r\n", $3; all = all $3 ", 0," }
     END { print "fns[] = {" all "};" }' nm.txt >xtensa-modules.c
expect 0 flixsched import -o again.tbl xtensa-modules.c
same site.tbl again.tbl
expect 1 flixsched import -o again.tbl clean.s
has stderr 'names no Opcode_'
same site.tbl again.tbl

# Overlays apply in order, and a faulty one stops everything.
printf 'version 1\nopcode my_op operands=ar:w@4,ar:r@4 confirmed=x24 likely=none\n' >new.tbl
printf 'version 1\nopcode my_op confirmed=x24,F0.0\n' >more.tbl
expect 0 flixsched isa --tables new.tbl --tables more.tbl my_op
has stdout 'confirmed +x24 F0\.0$'
has stdout 'value +unpublished'
printf 'version 1\nopcode add confirmed=F99.0\n' >bad.tbl
expect 2 flixsched check --tables bad.tbl clean.s
has stderr '^bad.tbl:2:[0-9]+: error: '
expect 2 flixsched check --tables absent.tbl clean.s

#!/bin/bash
# From -O2, an access need not wait for the constant updates of its base.
# shellcheck source=tests/schedule/common.sh
. "$SOURCE_DIR/tests/schedule/common.sh"

step='ivp_lv2nx8_i v2, a2, 0 / ivp_muln_2xf32 v2, v2, v0 / ivp_sv2nx8_ip v2, a2, 64'
body="$step / $step / $step / $step / retw"

# In place: the loads run ahead on a copy of the pointer.
given ".global f / .type f, @function / f: entry a1, 32 / $body"
schedule -O2
has out.s 'ivp_lv2nx8_i v[0-9]+, a[0-9]+, 192'
[ "$(figure cycles after)" -le 10 ] || fail "$(cat summary out.s)"

# With no free register there is no copy.
given "f: entry a1, 32 / $body"
schedule -O2
lacks out.s ', 192'

# An old value that is still at hand needs none, but the offset must be encodable.
given 'addi a4, a2, 8 / l32i a5, a4, 4 / ret'
schedule -O2
has out.s 'l32i a5, a2, 12'
given 'addi a4, a2, -8 / l32i a5, a4, 4 / ret'
schedule -O2
has out.s 'l32i a5, a4, 4'

#!/bin/bash
# The GitHub Actions example: its checking step is run, and the whole is linted.
# shellcheck source=common.sh
. "$SOURCE_DIR/tests/api/common.sh"

need git
workflow=$SOURCE_DIR/examples/github-actions.yml
sed -n '/name: Check$/,/name: Upload/s/^          //p' "$workflow" >step
unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE
git init -q .
git add clean.s
RUNNER_TEMP=$PWD expect 0 bash -e step
git add stall.s
RUNNER_TEMP=$PWD expect 1 bash -e step
has flixsched.sarif '"ruleId": *"H2"'

need actionlint
expect 0 actionlint "$workflow"

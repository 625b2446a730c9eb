# Checks every assembly file, shows the findings in code scanning, and fails on any of them.
# Copy it to .github/workflows/. It expects flixsched's source in third_party/flixsched.
name: flixsched
on: [push, pull_request]

permissions:
  actions: read
  contents: read
  security-events: write

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: true
      - name: Build flixsched
        run: |
          third_party/flixsched/quickstart
          echo "$PWD/third_party/flixsched/build" >>"$GITHUB_PATH"
      - name: Check
        run: |
          git ls-files -z '*.s' '*.S' ':!third_party' >"$RUNNER_TEMP/files"
          mapfile -d '' files <"$RUNNER_TEMP/files"
          flixsched check --werror --format=sarif -o flixsched.sarif -- "${files[@]}"
      - name: Upload the findings
        if: ${{ !cancelled() && hashFiles('flixsched.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: flixsched.sarif
          category: flixsched

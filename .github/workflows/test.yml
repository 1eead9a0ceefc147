name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    name: Python ${{ matrix.python }} on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        os: [macos, windows, ubuntu]
        python: ["3.11", "3.x"] # the oldest that Punchin supports, and the newest release
    defaults:
      run:
        shell: bash
    env:
      BIN: ${{ matrix.os == 'windows' && '.venv/Scripts' || '.venv/bin' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          check-latest: true
      - name: Run the README's test command
        run: python -m venv .venv && "$BIN/pip" install -q -e ".[test]" && "$BIN/pytest" -n auto

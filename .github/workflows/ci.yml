# This workflow has not run yet. Its work is all in ci/, where it can be run by hand.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    name: Linux, ${{ matrix.script }}
    runs-on: ubuntu-latest
    # The scripts install Debian's packages. This image of it has git, which they use.
    container: buildpack-deps:bookworm
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        script: [ci/test, ci/lint, ci/python, ci/wheel, ci/portable archive embedded abi]
    env:
      # The checkout belongs to another user than the container's.
      GIT_CONFIG_COUNT: 1
      GIT_CONFIG_KEY_0: safe.directory
      GIT_CONFIG_VALUE_0: "*"
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        if: matrix.script == 'ci/lint' || matrix.script == 'ci/wheel'
      - run: ${{ matrix.script }}
      - uses: actions/upload-artifact@v5
        if: matrix.script == 'ci/wheel'
        with:
          name: wheel
          path: build/wheel/dist

  macos:
    name: macOS, ${{ matrix.script }}
    runs-on: macos-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        script: [ci/portable native, ci/test]
    steps:
      - uses: actions/checkout@v5
      - run: ${{ matrix.script }}

  windows:
    name: Windows, ci/portable native
    runs-on: windows-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: msys2/setup-msys2@v2
        with:
          msystem: MINGW64
      - run: ci/portable native
        shell: msys2 {0}

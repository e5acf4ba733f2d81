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
  test:
    name: ${{ matrix.system }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-latest, macos-latest]
        python: ["3.11", "3.14"]  # lz4, which mcap needs, has no wheels for 3.15
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0  # tests take the released samples from git
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}

      - name: Install OpenGL and an X server
        if: runner.os == 'Linux'
        run: >-
          sudo apt-get update &&
          sudo apt-get install --yes --no-install-recommends
          libgl1 libglx-mesa0 libegl1 libegl-mesa0 libgl1-mesa-dri libxinerama1 libxcursor1 libxi6 libxrandr2
          fonts-dejavu-core fonts-wqy-microhei libfribidi0 libasound2t64 xauth xdotool xvfb

      # The rigs and the network namespaces need root. The runner's image has Chromium and npm.
      # As CI is true, any other need that is not met is a failure.
      - name: Lint and test
        if: runner.os == 'Linux'
        run: >-
          python tools/run.py check -m "not monado and not wayland and not wine and not offline"
          --ignore tests/bridges/test_zenoh_cut.py

      # These machines may have no OpenGL 3.3, so the tests that need it may skip.
      - name: Test
        if: runner.os != 'Linux'
        run: python tools/run.py test
        env:
          CI: "false"

# This runs what .ci/run does. Only the tests of other people's RTCW and Enemy Territory files skip, because those
# files cannot be published.
name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    name: Blender ${{ matrix.blender }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include: # Each Debian has the Python that its Blender needs.
          - { image: "debian:12", blender: "4.2", also: lint }
          - { image: "debian:13", blender: "5.2", also: demo }
    container: ${{ matrix.image }}
    env:
      BLENDER: ${{ matrix.blender }}
    steps:
      - run: apt-get update && apt-get install -y git make
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: make test
      - run: make ${{ matrix.also }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: blender-${{ matrix.blender }}
          path: |
            build/logs/
            build/demo/demo.png

  release:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container:
      image: debian:13
      options: --cap-add SYS_ADMIN --security-opt apparmor=unconfined # tools/release/debian-blender mounts folders.
    steps:
      - run: apt-get update && apt-get install -y git make
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # One test installs over release 1.0.0.
      - run: git config --global --add safe.directory '*'
      - run: make test-release
      - uses: actions/upload-artifact@v4
        with:
          name: wolfmodel
          path: dist/

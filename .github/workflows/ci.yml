# The real files and the game's renderer cannot be published, so the tests that need them skip here.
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
    strategy:
      fail-fast: false
      matrix:
        include: # each Debian has the Python that its Blender needs
          - { image: "debian:12", blender: "4.2", also: lint }
          - { image: "debian:13", blender: "5.2", also: demo }
    container: ${{ matrix.image }}
    env:
      BLENDER: ${{ matrix.blender }}
    steps:
      - run: apt-get update && apt-get install -y git make openarena-data
      - uses: actions/checkout@v4
      - run: make test ${{ matrix.also }}

  release:
    runs-on: ubuntu-latest
    container: debian:13
    steps:
      - run: apt-get update && apt-get install -y git make blender python3-numpy
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: make test-release WOLFMODEL_FULL_BLENDER=blender
      - uses: actions/upload-artifact@v4
        with:
          name: wolfmodel
          path: dist/

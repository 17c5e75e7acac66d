name: Test and release

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - run: cargo test --workspace --locked

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: test
    # It has the oldest C library that the packages are for.
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup default 1.95
      - run: sudo apt-get update && sudo apt-get install -y debhelper patchelf zip
      - run: packaging/release
        shell: bash -el {0}
      - uses: actions/upload-artifact@v4
        with:
          name: tabletide-${{ github.ref_name }}
          path: target/dist

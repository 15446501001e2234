name: wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          target: ${{ matrix.target }}
          manylinux: auto
          rust-toolchain: stable
      - name: Fit Sampson's monks from the wheel
        shell: bash
        run: |
          python -m pip install dist/*.whl
          localergm fit --dataset sampson --within "edges + mutual + ttriple" \
            --between "edges + mutual" --max-blocks 5 --seed 1 --report sampson.html
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ matrix.target }}
          path: dist

  sdist:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Build and install from the archive
        run: |
          python -m pip install dist/*.tar.gz
          localergm fit --dataset sampson --within edges --seed 1 --report sampson.html
      - uses: actions/upload-artifact@v6
        with:
          name: sdist
          path: dist

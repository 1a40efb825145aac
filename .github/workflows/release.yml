# A tag such as v0.1.0 makes a draft release, with an archive and a wheel for each platform.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - {os: ubuntu-latest, target: x86_64-unknown-linux-musl}
          - {os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl}
          - {os: macos-latest, target: aarch64-apple-darwin}
          - {os: windows-latest, target: x86_64-pc-windows-msvc}
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install -y musl-tools
          # A static binary runs under either C library.
          echo "WHEEL_TAGS=--compatibility manylinux2014 musllinux_1_2" >> "$GITHUB_ENV"
      - run: rustup update stable && rustup target add "$TARGET" && pip install maturin
      - name: Build the binary and the wheel
        run: echo "$WHEEL_TAGS" | xargs maturin build --release --locked --target "$TARGET" --out dist
      - name: Try the wheel, and pack the binary
        run: |
          pip install dist/*.whl
          evaluate collect testdata/results --det det.pdf --require 'eer < 20%'
          name="evaluate-$GITHUB_REF_NAME-$TARGET"
          mkdir "$name"
          cp "target/$TARGET/release/evaluate" LICENSE docs/notices.txt "$name"
          evaluate man > "$name/evaluate.1"
          tar czf "dist/$name.tar.gz" "$name"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" ./*
        env:
          GH_TOKEN: ${{ github.token }}

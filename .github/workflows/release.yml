# A tag such as v0.3.0 makes a draft release, with an archive and a wheel for each platform.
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
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y musl-tools
      - run: rustup update stable && rustup target add "$TARGET" && pip install "maturin[zig]"
      - name: Build the binary
        run: cargo build --release --locked --target "$TARGET"
      - name: Build the wheel
        # Zig links against an old C library, so that the wheel suits most Linux systems.
        run: maturin build --release --locked --out dist ${{ runner.os == 'Linux' && '--zig --compatibility manylinux2014' || '' }}
      - name: Try the wheel
        run: |
          pip install dist/*.whl
          python -c "import biometric_eval as be; assert be.scores([2, 1], labels=[1, 0])['eer'] == 0"
          evaluate collect testdata/results --det det.pdf --require 'eer < 20%'
      - name: Pack the binary
        run: |
          name="evaluate-$GITHUB_REF_NAME-$TARGET"
          binary="target/$TARGET/release/evaluate${{ runner.os == 'Windows' && '.exe' || '' }}"
          mkdir "$name"
          cp "$binary" LICENSE docs/notices.txt "$name"
          "$binary" man > "$name/evaluate.1"
          tar czf "dist/$name.tar.gz" "$name"
      - name: Try the binary from its archive
        run: |
          name="evaluate-$GITHUB_REF_NAME-$TARGET"
          mkdir unpacked
          tar xzf "dist/$name.tar.gz" -C unpacked
          test "$("unpacked/$name/evaluate" --version)" = "evaluate ${GITHUB_REF_NAME#v}"
          "unpacked/$name/evaluate" collect testdata/results --det det.pdf --report report.html --require 'eer < 20%'
          "unpacked/$name/evaluate" match testdata/features.csv --id-pattern '^([0-9]+)_' --require 'rank@1 > 70%'
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" ./*
        env:
          GH_TOKEN: ${{ github.token }}

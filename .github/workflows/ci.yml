name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # In Debian, .ci/run can install Chromium from apt. Ubuntu has it only as a snap.
    container: rust:1.95-trixie
    steps:
      - uses: actions/checkout@v6
      - run: apt-get update && apt-get install -y python3-venv python3-dev
      - run: rustup component add clippy rustfmt
      - run: .ci/run

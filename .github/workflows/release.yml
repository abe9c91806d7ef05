# A tag such as v0.2.0 makes a draft release, with the files for every system. Publish it by hand.
name: Release

on:
  push:
    tags: ["v[0-9]+.*"]

permissions:
  contents: write

defaults:
  run:
    shell: bash

env:
  GH_TOKEN: ${{ github.token }}
  GH_REPO: ${{ github.repository }}
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  draft:
    runs-on: ubuntu-latest
    steps:
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md."

  linux:
    needs: draft
    strategy:
      matrix:
        # The oldest images give binaries that run on the most systems.
        include:
          - { os: ubuntu-22.04, files: "astragal*" }
          - { os: ubuntu-22.04-arm, files: "*.tar.gz ./*.deb" }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: release/build
      - run: gh release upload "$GITHUB_REF_NAME" ./${{ matrix.files }}
        working-directory: target/release-files

  others:
    needs: draft
    strategy:
      matrix:
        os: [macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo build --locked --profile dist
      - run: release/extras target/dist/astragal .
      - run: echo "VERSION=${GITHUB_REF_NAME#v}" >> "$GITHUB_ENV"
      - uses: taiki-e/upload-rust-binary-action@v1
        with:
          bin: astragal
          profile: dist
          archive: $bin-${{ env.VERSION }}-$target
          leading-dir: true
          include: README.md,CHANGELOG.md,LICENSE-APACHE,LICENSE-MIT,THIRD-PARTY-LICENSES,completions,docs
          token: ${{ github.token }}

  checksums:
    needs: [linux, others]
    runs-on: ubuntu-latest
    steps:
      - run: |
          gh release download "$GITHUB_REF_NAME"
          sha256sum astragal* > SHA256SUMS
          gh release upload "$GITHUB_REF_NAME" SHA256SUMS

# Tests mlpsim and builds its bundles on Windows, macOS and Linux. A tag such as v1.0 also makes a release.
name: Application

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-22.04, windows-2022, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install
        run: |
          sh scripts/system-libraries.sh qt xvfb xauth fonts-inter
          python -m pip install --prefer-binary --constraint constraints.txt --editable '.[dev]'
      # The window's tests are skipped without this font.
      - if: runner.os == 'Windows'
        run: choco install dejavufonts --no-progress
      - if: runner.os == 'macOS'
        run: brew install --cask font-dejavu
      # The tests that need the real data are skipped, since it is not in the repository.
      - name: Test
        run: python -m pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal

  # They come from Debian's packages, so the Windows and macOS builds cannot gather them.
  missing-notices:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: sh bundle/missing-notices.sh
      - uses: actions/upload-artifact@v4
        with:
          name: missing-notices
          path: build/missing-notices
          if-no-files-found: error

  bundle:
    needs: missing-notices
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle runs on systems that are at least as new as the one that built it.
        system: [ubuntu-22.04, windows-2022, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v4
        with:
          name: missing-notices
          path: build/missing-notices
      - name: Install
        run: |
          sh scripts/system-libraries.sh qt xvfb xauth binutils xz-utils
          python -m pip install --constraint constraints.txt uv
      # The self-test runs in Debian 13, whose signing keys are newer than those that Ubuntu 22.04 has.
      - name: Get Debian's signing keys
        if: runner.os == 'Linux'
        run: |
          sh scripts/system-libraries.sh debian-archive-keyring
          keys=/usr/share/keyrings/debian-archive-keyring.gpg
          docker run --rm debian:trixie-slim cat "$keys" | sudo tee "$keys" >/dev/null
      - name: Build the bundle, and run its self-test
        run: UV=uv PYTHON=python sh bundle/native.sh
      - uses: actions/upload-artifact@v4
        with:
          name: bundle-${{ matrix.system }}
          path: dist/mlpsim-*
          compression-level: 0
          if-no-files-found: error

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, bundle]
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: bundle-*
          path: dist
          merge-multiple: true
      - name: Attach the bundles to the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --generate-notes
          gh release upload "$GITHUB_REF_NAME" dist/* --clobber

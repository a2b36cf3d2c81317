name: CI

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
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: ["20.20", "24"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - run: npm test

  end-to-end:
    runs-on: ubuntu-latest
    container:
      image: node:24-bookworm
      # The tests make their own network namespace.
      options: --privileged --init
    steps:
      - uses: actions/checkout@v5
        with:
          # The upgrade tests build the last release from its commit.
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v2
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: bash .ci/run

  package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: "24"
      - run: npm run package -- -c.extraMetadata.homepage="${{ github.server_url }}/${{ github.repository }}"
        shell: bash
      - if: runner.os == 'Linux'
        # Ubuntu denies Chromium's sandbox to a program with no AppArmor profile, which only the deb installs.
        run: |
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          xvfb-run --auto-servernum node scripts/smoke.mjs
      - if: runner.os != 'Linux'
        run: node scripts/smoke.mjs
      - if: startsWith(github.ref, 'refs/tags/v')
        uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: |
            dist/*.dmg
            dist/*.zip
            dist/*.exe
            dist/*.deb
            dist/*.tar.gz

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, end-to-end, package]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}

name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  outside:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable
      - run: .ci/outside

  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, platform: linux-x86_64, build: static }
          - { runner: ubuntu-24.04-arm, platform: linux-aarch64, build: static }
          - { runner: macos-15, platform: macos-aarch64, build: release }
          - { runner: macos-15-intel, platform: macos-x86_64, build: release }
    runs-on: ${{ matrix.runner }}
    env:
      BUILD: ${{ matrix.build }}
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable
      - run: .ci/profiled "$BUILD"
      - name: Run the main job
        run: test "$(target/release/heimdall --in-memory bash -c 'seq 10 | python3 -c "print(sum(map(int, open(0))))"')" = 55
      - if: matrix.build == 'static'
        run: sudo tests/static/alone.sh target/release/heimdall
      - run: .ci/package target/release/heimdall "$PLATFORM" dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist

  publish:
    needs: [outside, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Add the source of every crate, as the LGPL asks
        run: |
          cargo vendor --locked > vendor.toml
          tar -czf dist/heimdall-source.tar.gz --exclude=./.git --exclude=./dist .
      - run: cp ../install.sh . && sha256sum -- *.tar.gz install.sh > SHA256SUMS
        working-directory: dist
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}

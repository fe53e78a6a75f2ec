# This workflow has never run; docs/platforms.md says what has.
name: platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 120
    steps:
      - name: Install git, so that the checkout is a repository
        run: apt-get update && apt-get install --yes --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
      - name: Check everything
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          .ci/run

  game-side:
    name: game side, ${{ matrix.name }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: MSVC, system: windows-2022, configuration: Release }
          - { name: MSVC in debug mode, system: windows-2022, configuration: Debug }
          - { name: Apple clang, system: macos-15, configuration: Release }
    defaults:
      run:
        shell: bash
    env:
      CONFIGURATION: ${{ matrix.configuration }}
    steps:
      - name: Keep line endings as they are
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - name: Install GoogleTest with vcpkg
        if: runner.os == 'Windows'
        run: |
          vcpkg install gtest:x64-windows-static-md
          echo "CMAKE_PREFIX_PATH=$VCPKG_INSTALLATION_ROOT/installed/x64-windows-static-md" >>"$GITHUB_ENV"
      - name: Install GoogleTest with Homebrew
        if: runner.os == 'macOS'
        run: brew install googletest
      - name: Configure
        run: >
          cmake -S . -B build -DCMAKE_BUILD_TYPE="$CONFIGURATION" -DVITRINE_BUILD_CONSOLE=OFF
          -DVITRINE_BUILD_ENGINE=OFF -DVITRINE_BUILD_EXAMPLES=OFF -DVITRINE_BUILD_BENCH=OFF
      - name: Build
        run: cmake --build build --config "$CONFIGURATION" --parallel 4 --target game_side_tests
      - name: Test
        run: >
          ctest --test-dir build --build-config "$CONFIGURATION" --output-on-failure --no-tests=error
          --label-exclude slow --label-regex '^/game/'

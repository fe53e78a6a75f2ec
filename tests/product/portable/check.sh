#!/usr/bin/env bash
# check.sh CONFIGURATION FOLDER [EXCHANGE_TEST]: builds the game side and its tests with another compiler
# or for another system, and runs them. FOLDER is kept, so a second run builds only what changed.
# EXCHANGE_TEST then has that build's game meet this machine's game and console.
set -euo pipefail
source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../.." && pwd)
configuration=$1
folder=$(realpath -m "$2")
googletest=/usr/src/googletest
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-2}

skip() {
  echo "skipped: $*"
  exit 77
}

need() {
  local tool
  for tool in "$@"; do command -v "$tool" >/dev/null || skip "$tool is not installed"; done
}

# Wine gets a prefix of its own, and neither downloads nor shows anything.
start_wine() {
  export WINEPREFIX=$folder/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=;winedbg.exe=d'
  export LC_ALL=C.UTF-8
  unset DISPLAY WAYLAND_DISPLAY
  local library
  for library in libstdc++-6.dll libwinpthread-1.dll; do
    WINEPATH+="${WINEPATH:+;}$(dirname "$(x86_64-w64-mingw32-g++-posix -print-file-name=$library)")"
  done
  export WINEPATH
  mkdir -p "$WINEPREFIX"
  # Wine's services would otherwise hold the pipes of the first test open.
  trap 'wineserver --kill || true' EXIT
  wineserver --persistent &>/dev/null || true
  wine wineboot &>/dev/null
}

need cmake ninja
[[ -d $googletest ]] || skip "GoogleTest's sources are not in $googletest"
options=(-G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release)
if command -v ccache >/dev/null; then options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
optimise=-O2
unity=ON
case $configuration in
  clang)
    need clang-16 clang++-16
    options+=(-DCMAKE_C_COMPILER=clang-16 -DCMAKE_CXX_COMPILER=clang++-16)
    # As on macOS. The fuzzers and the headers' test have clang with libstdc++.
    clang++-16 -stdlib=libc++ -fsyntax-only -x c++ - <<<'#include <version>' 2>/dev/null ||
      skip "libc++ is not installed"
    options+=(-DCMAKE_CXX_FLAGS=-stdlib=libc++)
    optimise=-O1
    ;;
  no_exceptions)
    options+=('-DCMAKE_CXX_FLAGS=-fno-exceptions -fno-rtti')
    optimise=-O0 # The optimiser is the same as in the usual build.
    unity=OFF    # So that one build shows a file that lacks an include.
    ;;
  mingw)
    need x86_64-w64-mingw32-g++-posix wine wineserver
    options+=(--toolchain "$source_dir/cmake/toolchains/mingw.cmake")
    ;;
  arm64)
    need aarch64-linux-gnu-g++ qemu-aarch64
    options+=(--toolchain "$source_dir/cmake/toolchains/arm64.cmake")
    ;;
  *)
    echo "no configuration '$configuration'" >&2
    exit 2
    ;;
esac

# The installed GoogleTest suits only this machine's own compiler and flags.
if [[ ! -d $folder/googletest/installed ]]; then
  cmake -S $googletest -B "$folder/googletest" "${options[@]}" -DCMAKE_CXX_FLAGS_RELEASE=-O0 \
    -DCMAKE_CXX_STANDARD=20 -DCMAKE_INSTALL_LIBDIR=lib
  cmake --build "$folder/googletest" --parallel "$jobs"
  cmake --install "$folder/googletest" --prefix "$folder/googletest/installed" >/dev/null
fi

cmake -S "$source_dir" -B "$folder/vitrine" "${options[@]}" -DVITRINE_WERROR=ON \
  -DVITRINE_BUILD_{CONSOLE,ENGINE,EXAMPLES,BENCH}=OFF -DVITRINE_INSTALL=OFF -DCMAKE_UNITY_BUILD=$unity \
  "-DCMAKE_CXX_FLAGS_RELEASE=$optimise -DNDEBUG" -DEnTT_DIR="${EnTT_DIR:-}" \
  -DGTest_DIR="$folder/googletest/installed/lib/cmake/GTest"
cmake --build "$folder/vitrine" --parallel "$jobs" --target game_side_tests -- -k 0

if [[ $configuration == mingw ]]; then start_wine; fi
status=0
ctest --test-dir "$folder/vitrine" --parallel "$jobs" --output-on-failure --no-tests=error \
  --label-exclude slow --label-regex ^/game/ || status=1
# CTest counts a program as passed when some of its cases skip.
grep -A1 -h ': Skipped$' "$folder/vitrine/Testing/Temporary/LastTest.log" | grep -v '^--' || true
if [[ ${3:-} ]]; then
  VITRINE_OTHER_GAME=$(<"$folder/vitrine/tests/product/portable/start_game.txt") "$3" || status=1
fi
exit "$status"

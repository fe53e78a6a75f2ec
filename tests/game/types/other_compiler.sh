#!/usr/bin/env bash
# other_compiler.sh clang|reflection OWN_GAME OWN_COMPILER LIBRARY...: compiles the tests of what
# only some compilers see, links them with this build's libraries, and exchanges a save with
# OWN_GAME. VITRINE_CLANG and VITRINE_REFLECTING_GXX name other compilers than the usual ones.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../../.."
kind=$1 own_game=$2 own_compiler=$3
shift 3
if [[ $kind == clang ]]; then
  compiler=("${VITRINE_CLANG:-clang++-16}" -std=c++20)
else
  compiler=("${VITRINE_REFLECTING_GXX:-g++-16}" -std=c++26 -freflection)
fi
if ! command -v "${compiler[0]}" >/dev/null; then
  echo "skipped: ${compiler[0]} is not installed"
  exit 77
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# A newer g++ needs its own standard library, and may not search the system's headers.
runtime=$(dirname "$(realpath "$("${compiler[0]}" -print-file-name=libstdc++.so)")")
libraries=("$@" "-L$runtime" "-Wl,-rpath,$runtime" -pthread -ldl)
mkdir "$work/include"
ln -s "$GOOGLETEST_HEADERS"/{gtest,gmock} "$work/include"
build() {
  local program=$1 source objects=()
  shift
  for source in "$@"; do
    objects+=("$work/$source.o")
    "${compiler[@]}" -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -Werror \
      -fPIC -Iinclude -Isrc -Itests -isystem "$work/include" -c "tests/game/types/$source.cpp" \
      -o "$work/$source.o"
  done
  "$own_compiler" "${objects[@]}" "${libraries[@]}" -o "$work/$program"
}

build game saving_game
own_hash=$("$own_game" save "$work/own.vsnap")
other_hash=$("$work/game" save "$work/other.vsnap")
[[ $own_hash == "$other_hash" ]] || {
  echo "the hashes differ: $own_hash and $other_hash"
  exit 1
}
cmp "$work/own.vsnap" "$work/other.vsnap"
"$own_game" load "$work/other.vsnap"
"$work/game" load "$work/own.vsnap"

build tests members_test spelling_test
"$work/tests" --gtest_brief=1 | tee "$work/log"
! grep -q SKIPPED "$work/log"

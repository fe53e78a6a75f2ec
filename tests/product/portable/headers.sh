#!/usr/bin/env bash
# headers.sh quick|thorough COMPILER [LIBRARY_FOLDER...]: the public headers give no warning under
# strict flags, and survive the macros of <windows.h>. The examples stand for users' programs.
# The folders are those of GLM and EnTT; a header whose library is missing is left out, by name.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../../.."
depth=$1 compiler=$2
shift 2
if ! command -v "$compiler" >/dev/null; then
  echo "skipped: $compiler is not installed"
  exit 77
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
strict=(-fsyntax-only -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Iinclude -Icompat/include)
flags=(-std=c++20 -O2 "${strict[@]}" -fopenmp-simd -DVITRINE_OPENMP_SIMD)
# Links, since the whole of /usr/include would bring this machine's C library to a cross compiler.
mkdir "$work/libraries"
flags+=(-isystem "$work/libraries")
for folder in "$@"; do
  for library in glm entt; do
    if [[ -d $folder/$library ]]; then ln -sfn "$folder/$library" "$work/libraries"; fi
  done
done

headers=(include/vitrine/*.h* include/vitrine/engine/*.hpp compat/include/*.h)
programs=(examples/features/*.cpp examples/five_bugs/game.cpp examples/vecs/main.cpp
  examples/entt/main.cpp examples/hop/main.cpp examples/survivors/src/*.cpp)
leave_out() {
  echo "left out, for want of $1: files that match $2"
  mapfile -t headers < <(printf '%s\n' "${headers[@]}" | grep -Ev "$2")
  mapfile -t programs < <(printf '%s\n' "${programs[@]}" | grep -Ev "$2")
}
[[ -d $work/libraries/glm ]] || leave_out GLM 'engine|hop|survivors'
[[ -d $work/libraries/entt ]] || leave_out EnTT entt

failures=0
fail() {
  printf 'FAILED: %s\n%s\n' "$1" "$2"
  failures=$((failures + 1))
}

includes() { printf '#include "%s"\n' "$@"; }

# An example's own warnings do not count, unless one of our structs lacks a default.
check() {
  local output ours="^(\./)?(include|compat)/.*warning|missing initializer for member .vitrine::"
  if ! output=$(LC_ALL=C "$compiler" "${flags[@]}" -I. -x c++ - 2>&1); then
    fail "$1" "$output"
  elif output=$(grep -E "$ours" <<<"$output"); then
    fail "$1" "$output"
  fi
}

# Microsoft's standard library withstands the macros, but this one has to come before them. GLM
# removes min and max, which would hide our own faults.
behind_windows_macros() {
  grep -rhE '^#include <([a-z_]+|glm/.*|entt/.*)>' include compat/include | sort -u |
    while read -r line; do
      [[ $line != *'<meta>'* ]] || continue # Of C++26, and included only where it is there.
      [[ $line =~ \<(glm|entt)/ && ! -d $work/libraries/${BASH_REMATCH[1]} ]] || echo "$line"
    done
  includes tests/product/portable/windows_macros.hpp "$@"
  printf '#undef %s\n' min max small near far
}

check "all headers after the macros of windows.h" < <(
  behind_windows_macros "${headers[@]}"
  includes examples/features/systems.cpp
  # Users name only some of the options.
  grep -hoP '^struct \K\w+(Options|Hints)(?= \{)' "${headers[@]}" | sed 's/.*/vitrine::& some_&{{}};/'
)
output=$("$compiler" "${strict[@]}" -Werror -Wstrict-prototypes -std=c99 -x c - 2>&1 \
  <<<'#include <vitrine/vitrine.h>') || fail "vitrine.h as C99" "$output"

if [[ $depth == thorough && $("$compiler" -dumpmachine) == *mingw* ]]; then
  check "all headers after windows.h" < <(
    echo '#include <windows.h>'
    behind_windows_macros "${headers[@]}"
    includes examples/features/systems.cpp
  )
  check "all headers before windows.h" < <(
    includes "${headers[@]}"
    echo '#include <windows.h>'
    includes examples/features/systems.cpp
  )
  for order in 'windows.h vitrine/vitrine.h' 'vitrine/vitrine.h windows.h'; do
    # shellcheck disable=SC2086  # Two words.
    output=$(includes $order | "$compiler" "${strict[@]}" -Werror -std=c99 -x c - 2>&1) ||
      fail "$order as C99" "$output"
  done
elif [[ $depth == thorough ]]; then
  for file in "${headers[@]}" "${programs[@]}"; do check "$file" < <(includes "$file"); done
fi
((failures == 0))

# shellcheck shell=bash disable=SC2154  # build_dir and all_arguments come from ./dev.
# Finds or installs what ./dev needs: Debian's packages where there is apt, else a conda environment.

build_packages=(g++ cmake ninja-build ccache qt6-base-dev qt6-svg-dev qt6-qpa-plugins libgl-dev
  fonts-dejavu-core libsimdjson-dev nlohmann-json3-dev libzstd-dev libcli11-dev libgtest-dev
  libgmock-dev libsdl2-dev libvulkan-dev glslc mesa-vulkan-drivers vulkan-validationlayers libglm-dev
  libassimp-dev libpng-dev libjpeg-dev libfreetype-dev liblua5.4-dev libutfcpp-dev libarchive-dev
  libdw-dev binutils patchelf)
lint_packages=(clang-format-16 clang-tidy-16 python3 git shellcheck)
study_packages=(python3 pmccabe clang-tidy-16 valgrind)
# The tests that use these skip without them.
optional_packages=(clang-16 gdb iproute2 xvfb openbox pkg-config zsh fish groff-base)
fuzz_packages=(clang-16 libclang-rt-16-dev llvm-16)
deb_packages=(dpkg-dev file)
slow_test_packages=(g++-mingw-w64-x86-64-posix wine wine64 g++-aarch64-linux-gnu qemu-user
  googletest libc++-16-dev libc++abi-16-dev libfast-float-dev
  "${deb_packages[@]}" lintian desktop-file-utils shared-mime-info libglib2.0-bin procps x11-utils
  xdotool)

conda_prefix=$PWD/build/conda
conda_stamp=$conda_prefix/built-from.yml
entt_prefix=$PWD/build/entt

say() { printf 'dev: %s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null; }
has_apt() { has apt-get && has dpkg-query; }
in_conda() { [[ -n ${VITRINE_IN_CONDA:-} ]]; }

fail() {
  say "$@"
  exit 1
}

apt_install() {
  local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    has sudo || fail "install these as root, or use --conda: ${missing[*]}"
    as_root=(sudo "${as_root[@]}")
  fi
  say "installing with apt-get: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

conda_tool() {
  command -v micromamba || command -v mamba || command -v conda
}

create_conda_environment() {
  say "building the environment of environment.yml in build/conda"
  rm -rf "$conda_prefix"
  local list=environment.yml
  if [[ $(uname) != Linux ]]; then
    list=build/environment.yml
    mkdir -p build
    grep -v 'Linux only' environment.yml >"$list"
  fi
  "$1" env create --yes --quiet --prefix "$conda_prefix" --file "$list" >&2
  cp environment.yml "$conda_stamp"
  # What was configured before has found another compiler and other libraries.
  rm -f build/{release,debug,asan,tsan}/CMakeCache.txt
}

restart_in_conda() {
  in_conda && return
  local tool run=(run --prefix "$conda_prefix")
  tool=$(conda_tool) || fail "found no micromamba, mamba or conda to use environment.yml with"
  cmp -s environment.yml "$conda_stamp" || create_conda_environment "$tool"
  [[ $("$tool" run --help) != *--no-capture-output* ]] || run+=(--no-capture-output)
  # Not every compiler package sets this, and CMake would then mix in the system's headers.
  export CMAKE_PREFIX_PATH=$conda_prefix${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
  VITRINE_IN_CONDA=1 exec "$tool" "${run[@]}" ./dev "${all_arguments[@]}"
}

has_libraries() {
  has cmake && has ninja && has ccache || return 1
  [[ -f $build_dir/build.ninja ]] && return
  rm -rf build/requirements
  cmake -S cmake/requirements -B build/requirements -G Ninja &>/dev/null
}

require_libraries() {
  if in_conda || has_libraries; then
    return
  elif has_apt; then
    apt_install "${build_packages[@]}"
  elif conda_tool >/dev/null; then
    restart_in_conda
  else
    fail "install these (Debian's names), or micromamba: ${build_packages[*]}"
  fi
}

require_linters() {
  if has clang-format-16 && has clang-tidy-16 && has python3 && has git && has shellcheck; then
    return
  fi
  has_apt || fail "lint needs: ${lint_packages[*]}"
  apt_install "${lint_packages[@]}"
}

require_fuzzer() {
  if has_apt; then apt_install "${fuzz_packages[@]}"; fi
  has clang++-16 || fail "fuzzing needs: ${fuzz_packages[*]}"
}

# A slow test whose tool is missing skips, and says so.
install_for_slow_tests() {
  if has_apt && ! in_conda; then
    apt_install "${optional_packages[@]}" "${slow_test_packages[@]}"
  fi
}

# The study's report says what it had to leave out for want of a tool.
require_study_tools() {
  if has python3 && has pmccabe && has clang-tidy-16 && has valgrind; then return; fi
  if has_apt && ! in_conda; then apt_install "${study_packages[@]}"; fi
  has python3 || fail "the study needs python3"
}

# EnTT is optional, and only conda-forge has it. The conda environment holds it already.
fetch_entt() {
  if in_conda || [[ -d $EnTT_ROOT/include/entt || $EnTT_ROOT != "$entt_prefix" ]]; then return; fi
  if has micromamba; then
    say "installing EnTT from conda-forge in build/entt"
    micromamba create --yes --quiet --prefix "$entt_prefix" --override-channels \
      --channel conda-forge entt=3.16 >&2 && return
  fi
  say "EnTT was not fetched; unless it is installed, what needs it is skipped"
}

install_everything() {
  if has_apt && ! in_conda; then
    apt_install "${build_packages[@]}" "${lint_packages[@]}" "${study_packages[@]}" \
      "${optional_packages[@]}"
  fi
  require_libraries
  fetch_entt
}

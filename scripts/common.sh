# shellcheck shell=bash
# Set-up shared by the scripts: packages, offload runtimes and the build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
default_major=19
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
# -O1 compiles in two thirds of the time.
checked_options=(-DOMPNAMES_WERROR=ON -DOMPNAMES_ASSERTIONS=ON -DCMAKE_CXX_FLAGS_RELEASE=-O1)
runtimes=${OMP_RUNTIMES:-${XDG_CACHE_HOME:-$HOME/.cache}/omp-runtimes}

# Sets `majors` from a script's arguments.
read_majors() {
  majors=("${@:-$default_major}")
  for major in "${majors[@]}"; do
    if ! [[ $major =~ ^[0-9]+$ ]]; then
      echo "usage: $0 [CLANG-MAJOR...]   (default: $default_major)" >&2
      exit 2
    fi
  done
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

update_package_lists() {
  [ -n "${package_lists_updated-}" ] || as_root apt-get update -qq
  package_lists_updated=1
}

install_packages() {
  local package missing=()
  for package in "$@"; do
    [ "$(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing with apt-get: ${missing[*]}"
  update_package_lists
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Debian's libomp-N-dev packages conflict with each other, so these are unpacked
# into a folder of the user's rather than installed.
unpack_runtime() {
  local major=$1 packages work archive
  [ ! -e "/usr/lib/llvm-$major/lib/libomptarget.so" ] || return 0
  [ ! -d "$runtimes/$major" ] || return 0
  update_package_lists
  packages=("libomp-$major-dev")
  [ "$major" -lt 20 ] || packages+=("liboffload-$major-dev")
  mapfile -t -O ${#packages[@]} packages < <(apt-cache depends "${packages[@]}" |
    awk '$1 == "Depends:" && $2 ~ /^lib(omp5|offload)[-0-9]*$/ && !seen[$2]++ { print $2 }')
  echo "Unpacking into $runtimes/$major: ${packages[*]}"
  mkdir -p "$runtimes"
  work=$(mktemp -d "$runtimes/partial.XXXXXX")
  (cd "$work" && apt-get -o APT::Sandbox::User="$(id -un)" download -qq "${packages[@]}")
  for archive in "$work"/*.deb; do dpkg-deb -x "$archive" "$work/files"; done
  mv "$work/files" "$runtimes/$major"
  rm -r "$work"
}

# The runtime of Clang 19 can't read what the ptxas of CUDA 13 writes, and Debian
# has none outside non-free. Without one, the tests for NVIDIA are skipped.
install_ptxas() {
  [ ! -e "$runtimes/cuda/bin/ptxas" ] || return 0
  if ptxas --version 2>/dev/null | grep -q 'release 1[12]\.'; then return 0; fi
  if ! command -v micromamba >/dev/null; then
    echo 'There is no ptxas of CUDA 11 or 12, nor micromamba to install one.'
    return 0
  fi
  echo "Installing CUDA 12's ptxas from conda-forge into $runtimes/cuda"
  micromamba create -qy -p "$runtimes/cuda" -c conda-forge --no-deps cuda-nvcc-tools=12.1
  # Clang takes a folder for a CUDA installation only if it has these.
  mkdir -p "$runtimes"/cuda/{include,lib}
}

install_toolchain() {
  local major=$1
  install_packages g++ cmake ninja-build ccache python3 zlib1g-dev libzstd-dev libxxhash-dev \
    libelf-dev libffi8 "clang-$major" "clang-tools-$major" "libclang-$major-dev" "llvm-$major-dev"
  unpack_runtime "$major"
}

# configure_with CLANG_DIR FOLDER OPTION...
# Configures build/FOLDER. A folder that exists keeps its generator.
configure_with() {
  local clang_dir=$1 folder=$2 generator=()
  shift 2
  [ -e "$root/build/$folder/CMakeCache.txt" ] || generator=(-G Ninja)
  cmake -S "$root" -B "$root/build/$folder" "${generator[@]}" --log-level=WARNING \
    -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
    -DClang_DIR="$clang_dir" "$@" >/dev/null
}

debian_clang_dir() {
  echo "$("llvm-config-$1" --cmakedir)/../clang"
}

configure() {
  configure_with "$(debian_clang_dir "$1")" "$@"
}

build() {
  cmake --build "$root/build/$1" --target "${@:2}"
}

# check_with CLANG_DIR MAJOR PLACE OPTION...
# Builds and tests. PLACE is this Clang's among those under test (see
# test/lit/selection.py), or `alone`. A failure shows in `summarise`, after all
# versions had their turn.
check_with() {
  local clang_dir=$1 major=$2 place=$3 targets=(all ompnames-stand-in) selection=()
  shift 3
  [ "$place" = alone ] || selection=(--param "place=$place")
  case $place in alone | newest) targets=(check-depends) ;; esac
  results+=("$root/build/$major/test-results.json")
  rm -f "${results[-1]}"
  if configure_with "$clang_dir" "$major" "${checked_options[@]}" "$@" &&
    build "$major" "${targets[@]}"; then
    "$root/build/$major/run-lit" "${selection[@]}" || true
  fi
}

summarise() {
  python3 "$root/scripts/summarise_results.py" "${results[@]}"
}

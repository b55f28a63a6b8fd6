# rattler-build build -c conda-forge -r packaging/conda
# Builds this checkout for conda-forge's Clang. OMPNAMES_CLANG chooses its major version.
context:
  clang: ${{ env.get("OMPNAMES_CLANG", default="18") }}

package:
  name: ompnames
  version: 0.4.0

source:
  path: ../..

build:
  string: clang${{ clang }}_0
  # Up to LLVM 18 a header lacks <cstdint>, which GCC 15 no longer brings in.
  script: >
    CXXFLAGS="$CXXFLAGS -include cstdint" cmake -S . -B conda-build -G Ninja ${CMAKE_ARGS} -DCMAKE_INSTALL_PREFIX="$PREFIX"
    -DCMAKE_INSTALL_LIBDIR=lib -DClang_DIR="$PREFIX/lib/cmake/clang" -DOMPNAMES_TESTS=OFF
    && cmake --build conda-build -j "$CPU_COUNT" && cmake --install conda-build

requirements:
  build: [cmake, cxx-compiler, ninja]
  host:
    - clangdev ${{ clang }}.*
    - llvmdev ${{ clang }}.*
    - xxhash
    - zlib
    - zstd
  run:
    - clang ${{ clang }}.*
    - clangxx ${{ clang }}.*
    - clang-tools ${{ clang }}.*
    - llvm-openmp ${{ clang }}.*

tests:
  - script: ompnames flags --clang clang

about:
  summary: Unique, stable kernel names for Clang's OpenMP offloading
  license: Apache-2.0 WITH LLVM-exception
  license_file: LICENSE

"""Builds the checkout that holds this file, for the Clang of its `llvm` dependency."""

from pathlib import Path

from spack.package import CMakePackage, depends_on, license, version  # type: ignore[import]


class Ompnames(CMakePackage):  # type: ignore[misc]
    """Unique, stable kernel names for Clang's OpenMP offloading."""

    # There is nothing to fetch.
    has_code = False
    root_cmakelists_dir = str(Path(__file__).resolve().parents[4])

    license("Apache-2.0 WITH LLVM-exception")
    version("0.4.0")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.20:", type="build")
    depends_on("xxhash", type="build")
    depends_on("llvm@14: +clang", type=("build", "link", "run"))
    # LLVM's CMake package looks for these.
    depends_on("zlib-api")
    depends_on("zstd")

    def cmake_args(self) -> "list[str]":
        return [
            self.define("Clang_DIR", self.spec["llvm"].prefix.lib.cmake.clang),
            self.define("OMPNAMES_TESTS", False),
        ]

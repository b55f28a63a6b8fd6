# Shared by the plugin and the tool. It names no LLVM library: the plugin takes
# LLVM from the compiler that loads it, and the tool links its own copy.
add_library(ompnames-core STATIC
  Cache.cpp
  FlangNames.cpp
  Hash.cpp
  KernelName.cpp
  Manifest.cpp)
target_link_libraries(ompnames-core PUBLIC ompnames-settings)

# The parts that work on LLVM's IR.
add_library(ompnames-code STATIC
  code/Accesses.cpp
  code/GraphHash.cpp
  code/IrHash.cpp)
target_link_libraries(ompnames-code PUBLIC ompnames-core)
ompnames_unity(ompnames-code)

find_path(OMPNAMES_XXHASH_DIR xxhash.h DOC "The folder of the xxHash library's header")
if(NOT OMPNAMES_XXHASH_DIR)
  message(FATAL_ERROR "Building ompnames needs xxhash.h. Install it (Debian: apt install "
    "libxxhash-dev), or set OMPNAMES_XXHASH_DIR.")
endif()
target_include_directories(ompnames-core SYSTEM PRIVATE "${OMPNAMES_XXHASH_DIR}")

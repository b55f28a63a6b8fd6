# Shared by the plugin and the tool. It names no LLVM library: the plugin takes
# LLVM from the compiler that loads it, and the tool links its own copy.
add_library(ompnames-core STATIC
  KernelName.cpp
  Manifest.cpp)
target_link_libraries(ompnames-core PUBLIC ompnames-settings)

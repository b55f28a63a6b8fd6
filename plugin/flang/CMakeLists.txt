# It works on LLVM's IR alone, so building it takes no part of Flang.
add_library(ompnames-flang-plugin MODULE
  FlangPlugin.cpp
  HostRegions.cpp
  RegionHash.cpp
  Renaming.cpp
  Sides.cpp
  SourcePaths.cpp
  ../ir/Compat.cpp
  ../ir/Entries.cpp
  ../ir/ManifestSection.cpp
  ../ir/OffloadInfo.cpp
  ../ir/Rename.cpp
  ../ir/SharedLaunch.cpp
  ../ir/StrongSymbols.cpp
  ../ir/Traps.cpp)
_ompnames_plugin_name(flang-${LLVM_VERSION_MAJOR} "${clang_vendor}" plugin_name)
set_target_properties(ompnames-flang-plugin PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME "${plugin_name}")
target_link_libraries(ompnames-flang-plugin PRIVATE ompnames-plugin-core)
target_link_options(ompnames-flang-plugin PRIVATE LINKER:-z,lazy)
ompnames_unity(ompnames-flang-plugin)

if(ompnames_top_level)
  add_dependencies(ompnames-plugin ompnames-flang-plugin)
else()
  set_target_properties(ompnames-flang-plugin PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

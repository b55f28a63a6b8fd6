# LLVM's symbols are left for the linker that loads the plugin.
add_library(ompnames-link-plugin MODULE
  Backend.cpp
  LinkPlugin.cpp
  Linker.cpp
  ModuleGraph.cpp
  Part.cpp
  Parting.cpp)
_ompnames_plugin_name(link-${LLVM_VERSION_MAJOR} "${clang_vendor}" plugin_name)
set_target_properties(ompnames-link-plugin PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME "${plugin_name}")
target_include_directories(ompnames-link-plugin PRIVATE ..)
target_link_libraries(ompnames-link-plugin PRIVATE ompnames-code)
ompnames_unity(ompnames-link-plugin)
# The macros of <elf.h> would spoil LLVM's names for the same things.
set_source_files_properties(Linker.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(ompnames_top_level)
  add_dependencies(ompnames-plugin ompnames-link-plugin)
else()
  set_target_properties(ompnames-link-plugin PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# LLVM is linked statically: loading libLLVM would add to every compile that
# goes through `ompnames run`, and would tie the tool to one LLVM package.
llvm_map_components_to_libnames(llvm_libraries Support Object Demangle)
add_library(ompnames-llvm INTERFACE)
target_link_libraries(ompnames-llvm INTERFACE ompnames-core ${llvm_libraries})

add_executable(ompnames-tool
  CommandLine.cpp
  Main.cpp)
set_target_properties(ompnames-tool PROPERTIES OUTPUT_NAME ompnames)
target_include_directories(ompnames-tool PRIVATE .)
target_link_libraries(ompnames-tool PRIVATE ompnames-llvm)

target_sources(ompnames-tool PRIVATE
  Dlink.cpp
  dlink/Clashes.cpp
  dlink/Compat.cpp
  dlink/Coverage.cpp
  dlink/DeviceCode.cpp
  dlink/ElfObject.cpp
  dlink/FixedTable.cpp
  dlink/HostEdits.cpp
  dlink/ImageLink.cpp
  dlink/Member.cpp
  dlink/Registration.cpp
  dlink/Target.cpp
  toolchain/Clang.cpp
  toolchain/Process.cpp
  toolchain/Scratch.cpp)

target_sources(ompnames-tool PRIVATE
  Doctor.cpp
  Flags.cpp
  Run.cpp
  toolchain/PluginFile.cpp)
set_source_files_properties(toolchain/PluginFile.cpp PROPERTIES
  COMPILE_DEFINITIONS OMPNAMES_BIN_TO_PLUGINS="${bin_to_plugins}")

add_subdirectory(inspect)
target_sources(ompnames-tool PRIVATE
  Explain.cpp
  Filter.cpp
  List.cpp
  Lookup.cpp
  Verify.cpp
  inspect/InputOutput.cpp)
target_link_libraries(ompnames-tool PRIVATE ompnames-inspect)

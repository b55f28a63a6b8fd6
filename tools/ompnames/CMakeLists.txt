# LLVM is linked statically: loading libLLVM would add to every compile that
# goes through `ompnames run`, and would tie the tool to one LLVM package.
llvm_map_components_to_libnames(llvm_libraries Support Object Demangle)
add_library(ompnames-llvm INTERFACE)
target_link_libraries(ompnames-llvm INTERFACE ompnames-core ${llvm_libraries})

add_subdirectory(inspect EXCLUDE_FROM_ALL)

if(ompnames_top_level AND OMPNAMES_TOOL)
  # A copy and not a link, as the tool looks for plugins beside its real file.
  set(copy "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/ompnames")
  add_custom_target(ompnames-tool ALL
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${OMPNAMES_TOOL}" "${copy}"
    BYPRODUCTS "${copy}" VERBATIM)
  return()
endif()

add_executable(ompnames-tool
  CommandLine.cpp
  Dlink.cpp
  Doctor.cpp
  Explain.cpp
  Filter.cpp
  Flags.cpp
  List.cpp
  Lookup.cpp
  Main.cpp
  Run.cpp
  Verify.cpp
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
  inspect/InputOutput.cpp
  toolchain/Clang.cpp
  toolchain/PluginFile.cpp
  toolchain/Process.cpp
  toolchain/Scratch.cpp)
set_target_properties(ompnames-tool PROPERTIES OUTPUT_NAME ompnames)
target_link_libraries(ompnames-tool PRIVATE ompnames-inspect)
target_compile_definitions(ompnames-tool PRIVATE OMPNAMES_BIN_TO_PLUGINS="${bin_to_plugins}")
ompnames_unity_by_folder(ompnames-tool)

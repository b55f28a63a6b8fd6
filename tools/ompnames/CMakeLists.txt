# Each folder uses only those before it: object; verify, report and toolchain; dlink; cli.
#
# LLVM is linked statically: loading libLLVM would add to every compile that
# goes through `ompnames run`, and would tie the tool to one LLVM package.

# add_part(NAME SOURCES file... USES target... LLVM component...)
function(add_part name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;LLVM")
  list(TRANSFORM arg_SOURCES PREPEND "${name}/")
  llvm_map_components_to_libnames(llvm_libraries ${arg_LLVM})
  add_library(ompnames-${name} STATIC EXCLUDE_FROM_ALL ${arg_SOURCES})
  target_include_directories(ompnames-${name} PUBLIC .)
  target_link_libraries(ompnames-${name} PUBLIC ${arg_USES} ${llvm_libraries})
  ompnames_unity(ompnames-${name})
endfunction()

add_part(object USES ompnames-core LLVM BinaryFormat BitstreamReader DebugInfoDWARF Demangle Object Support SOURCES
  ArchiveWriter.cpp
  Catalog.cpp
  DebugLines.cpp
  Folder.cpp
  HostFile.cpp
  KernelResources.cpp
  References.cpp
  format/AddressSpace.cpp
  format/Archive.cpp
  format/Bitcode.cpp
  format/ClangAbi.cpp
  format/Compat.cpp
  format/Containers.cpp
  format/DeviceImage.cpp
  format/ElfFile.cpp
  format/GccBytecode.cpp
  format/Isolation.cpp
  format/Resources.cpp
  format/Target.cpp
  linking/DeviceState.cpp
  linking/DeviceUses.cpp
  linking/Link.cpp
  linking/Loader.cpp
  linking/LoaderMachine.cpp
  linking/SymbolVersions.cpp
  startup/AArch64.cpp
  startup/Constructors.cpp
  startup/X86.cpp
  startup/X86Decoder.cpp
  tables/ClangTables.cpp
  tables/GccTables.cpp
  tables/Tables.cpp)
# The macros of <elf.h> would spoil LLVM's names for the same things.
set_source_files_properties(object/linking/LoaderMachine.cpp object/DebugLines.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_part(verify USES ompnames-object ompnames-code LLVM BitReader Core SOURCES
  Copies.cpp
  Findings.cpp
  Ties.cpp
  Verifier.cpp
  checks/Collisions.cpp
  checks/DeviceSymbols.cpp
  checks/Entries.cpp
  checks/FortranRuntime.cpp
  checks/Launchers.cpp
  checks/Mixing.cpp
  checks/Names.cpp
  checks/Runtimes.cpp
  checks/Stranded.cpp
  checks/Target.cpp
  checks/VariableCopies.cpp
  checks/WeakSymbols.cpp
  code/BitcodeFingerprint.cpp
  code/CodeGraph.cpp
  code/LinkedFingerprint.cpp
  code/ObjectFingerprint.cpp
  code/X86Code.cpp)

add_part(report USES ompnames-core LLVM Support SOURCES
  Baseline.cpp
  Differences.cpp
  Replacer.cpp)

add_part(toolchain USES ompnames-object SOURCES
  Clang.cpp
  CompileCommand.cpp
  DeviceText.cpp
  PluginFile.cpp
  Process.cpp
  Scratch.cpp)
target_compile_definitions(ompnames-toolchain PRIVATE OMPNAMES_BIN_TO_PLUGINS="${bin_to_plugins}")
set(script "${PROJECT_SOURCE_DIR}/cmake/find-runtime.sh")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${script}")
file(READ "${script}" script)
file(CONFIGURE OUTPUT FindRuntimeScript.h @ONLY
  CONTENT "inline constexpr const char *FindRuntimeScript = R\"sh(@script@)sh\";\n")
target_include_directories(ompnames-toolchain SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

add_part(dlink USES ompnames-verify ompnames-toolchain SOURCES
  ElfEditor.cpp
  Hazards.cpp
  Joining.cpp
  Library.cpp
  Member.cpp
  clang/ClangLibrary.cpp
  clang/FixedTable.cpp
  clang/HostEdits.cpp
  clang/ImageChoice.cpp
  clang/ImageLink.cpp
  clang/Registration.cpp
  clang/RuntimeBinding.cpp
  gcc/GccLibrary.cpp
  relink/Completion.cpp
  relink/Relink.cpp)

configure_file(gcc/collect2 "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/gcc/collect2" COPYONLY)
# Under this name the command stands in for Clang's wrapper: see dlink/relink/Relink.h.
file(MAKE_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/link")
file(CREATE_LINK ../../bin/ompnames
  "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/link/clang-linker-wrapper" SYMBOLIC)

if(ompnames_top_level AND OMPNAMES_TOOL)
  # A copy and not a link, as the tool looks for plugins beside its real file.
  set(copy "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/ompnames")
  add_custom_target(ompnames-tool ALL
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${OMPNAMES_TOOL}" "${copy}"
    BYPRODUCTS "${copy}" VERBATIM)
  return()
endif()

add_executable(ompnames-tool
  cli/Diff.cpp
  cli/Dlink.cpp
  cli/Doctor.cpp
  cli/Explain.cpp
  cli/Filter.cpp
  cli/Flags.cpp
  cli/InputOutput.cpp
  cli/LinkerWrapper.cpp
  cli/List.cpp
  cli/ListJson.cpp
  cli/Lookup.cpp
  cli/Main.cpp
  cli/Run.cpp
  cli/Terminal.cpp
  cli/Verify.cpp)
set_target_properties(ompnames-tool PROPERTIES OUTPUT_NAME ompnames)
target_link_libraries(ompnames-tool PRIVATE ompnames-dlink ompnames-report)
ompnames_unity(ompnames-tool)

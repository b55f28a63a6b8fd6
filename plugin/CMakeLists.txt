# The parts with neither Clang's nor LLVM's IR headers, which unit tests link.
add_library(ompnames-plugin-core STATIC
  Flattening.cpp
  GraphHash.cpp
  Handoff.cpp
  LayoutCheck.cpp
  LayoutWording.cpp
  Matching.cpp
  Options.cpp
  Paths.cpp
  Scheme.cpp
  Transient.cpp
  Warnings.cpp)
target_include_directories(ompnames-plugin-core PUBLIC .)
target_link_libraries(ompnames-plugin-core PUBLIC ompnames-core ${CMAKE_DL_LIBS})

set(front_end_sources
  Compat.cpp
  Diagnostics.cpp
  Disagreements.cpp
  MainAction.cpp
  Plugin.cpp
  Remarks.cpp
  ast/Captures.cpp
  ast/Compat.cpp
  ast/Depths.cpp
  ast/DeviceConsumer.cpp
  ast/HostConsumer.cpp
  ast/Identities.cpp
  ast/ImportedDecls.cpp
  ast/Labels.cpp
  ast/LayoutReporter.cpp
  ast/LayoutUses.cpp
  ast/MissingVariables.cpp
  ast/ModuleInterfaces.cpp
  ast/NameInputs.cpp
  ast/RegionKeys.cpp
  ast/ShapeBuilder.cpp
  ast/SiteFinder.cpp
  ast/SourceHash.cpp
  ast/SourceRoute.cpp
  ast/StandIns.cpp
  ast/Statements.cpp
  ast/SyntheticFunctions.cpp
  ast/TokenWatcher.cpp
  ast/Uses.cpp
  ast/author/Callables.cpp
  ast/author/Callers.cpp
  ast/author/Describer.cpp
  ast/author/LabelledStatements.cpp
  ast/code/Body.cpp
  ast/code/CodeHash.cpp
  ast/code/Conditionals.cpp
  ast/code/CorrectedDeclarations.cpp
  ast/code/CorrectedStatements.cpp
  ast/code/CorrectedTypes.cpp
  ast/code/Declarations.cpp
  ast/code/Directives.cpp
  ast/code/Implied.cpp
  ast/code/Piece.cpp
  ast/code/Types.cpp
  skip/DeviceSkipper.cpp
  skip/HostSurvey.cpp
  skip/Outline.cpp)
set(ir_sources
  ir/Accesses.cpp
  ir/CodeSymbols.cpp
  ir/Compat.cpp
  ir/DeviceNaming.cpp
  ir/DeviceVariables.cpp
  ir/Entries.cpp
  ir/HostAdditions.cpp
  ir/HostBitcode.cpp
  ir/HostNaming.cpp
  ir/Leftovers.cpp
  ir/Metadata.cpp
  ir/OffloadInfo.cpp
  ir/Rename.cpp
  ir/SameCode.cpp
  ir/SharedLaunch.cpp
  ir/Stubs.cpp
  ir/Unit.cpp
  ir/VirtualTables.cpp)

# Clang's and LLVM's symbols are left for the compiler that loads the plugin.
add_library(ompnames-plugin MODULE
  ${front_end_sources} ${ir_sources} VersionCheck.cpp ir/PassHook.cpp)
_ompnames_plugin_name(${LLVM_VERSION_MAJOR} "${clang_vendor}" plugin_name)
set_target_properties(ompnames-plugin PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME "${plugin_name}")
set_source_files_properties(VersionCheck.cpp PROPERTIES
  COMPILE_DEFINITIONS OMPNAMES_CLANG_VENDOR="${clang_vendor}")
target_link_libraries(ompnames-plugin PRIVATE ompnames-plugin-core)
# In another Clang, loading must get as far as the version check.
target_link_options(ompnames-plugin PRIVATE LINKER:-z,lazy)

# Parsing Clang's headers is most of the build, so each half does it once.
set_target_properties(ompnames-plugin PROPERTIES
  UNITY_BUILD ${OMPNAMES_UNITY} UNITY_BUILD_MODE GROUP)
set_source_files_properties(${front_end_sources} PROPERTIES UNITY_GROUP ast)
set_source_files_properties(${ir_sources} PROPERTIES UNITY_GROUP ir)

# llvm::Any compares the addresses of template statics, which must be LLVM's.
set_source_files_properties(ir/PassHook.cpp PROPERTIES
  COMPILE_OPTIONS -fvisibility=default)

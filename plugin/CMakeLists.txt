# The parts with neither Clang's nor LLVM's IR headers, which unit tests link.
add_library(ompnames-plugin-core STATIC
  core/Handoff.cpp
  core/Options.cpp
  core/Paths.cpp
  core/Transient.cpp
  core/Version.cpp
  layouts/LayoutCheck.cpp
  naming/Scheme.cpp
  pairing/Matching.cpp)
target_include_directories(ompnames-plugin-core PUBLIC .)
target_link_libraries(ompnames-plugin-core PUBLIC ompnames-code ${CMAKE_DL_LIBS})

# What the plugins put into users' programs, in the IR of this Clang. Opaque pointers
# can't be read where Clang 15 or 16 is told to use typed ones.
if(LLVM_VERSION_MAJOR MATCHES "^1[56]$")
  set(typed_pointers -Xclang -no-opaque-pointers)
endif()
add_custom_command(OUTPUT ChooseLaunch.inc
  COMMAND "${LLVM_TOOLS_BINARY_DIR}/clang" -std=c++17 -Oz -w -fPIC -fno-exceptions
    -fno-stack-protector -emit-llvm ${typed_pointers} "-I${PROJECT_SOURCE_DIR}/include"
    -c "${CMAKE_CURRENT_SOURCE_DIR}/runtime/ChooseLaunch.cpp" -o ChooseLaunch.bc
  COMMAND "${CMAKE_COMMAND}" -DFROM=ChooseLaunch.bc -DTO=ChooseLaunch.inc
    -P "${PROJECT_SOURCE_DIR}/cmake/EmbedBytes.cmake"
  DEPENDS runtime/ChooseLaunch.cpp ../include/ompnames/SharedLaunch.h
  BYPRODUCTS ChooseLaunch.bc VERBATIM)
add_custom_target(ompnames-runtime DEPENDS ChooseLaunch.inc)
add_dependencies(ompnames-plugin-core ompnames-runtime)
target_include_directories(ompnames-plugin-core SYSTEM INTERFACE "${CMAKE_CURRENT_BINARY_DIR}")

set(front_end_sources
  Dependencies.cpp
  DeviceConsumer.cpp
  HostConsumer.cpp
  MainAction.cpp
  ModuleInterfaces.cpp
  Plugin.cpp
  ast/Callables.cpp
  ast/Callers.cpp
  ast/Compat.cpp
  ast/Depths.cpp
  ast/Directives.cpp
  ast/Identities.cpp
  ast/Implied.cpp
  ast/Labels.cpp
  ast/SiteFinder.cpp
  ast/SourceRoute.cpp
  ast/StandIns.cpp
  ast/Statements.cpp
  ast/SyntheticFunctions.cpp
  ast/TokenWatcher.cpp
  authors/Describer.cpp
  core/Diagnostics.cpp
  hashing/Attributes.cpp
  hashing/Body.cpp
  hashing/Calls.cpp
  hashing/CodeHash.cpp
  hashing/Conditionals.cpp
  hashing/Declarations.cpp
  hashing/Surroundings.cpp
  hashing/Types.cpp
  layouts/Captures.cpp
  layouts/LayoutReporter.cpp
  layouts/Misreads.cpp
  layouts/MissingVariables.cpp
  layouts/RegionGuard.cpp
  layouts/ShapeBuilder.cpp
  layouts/Uses.cpp
  naming/NameInputGatherer.cpp
  pairing/Disagreements.cpp
  pairing/RegionKeys.cpp
  records/FactGatherer.cpp
  skipping/DeviceSkipper.cpp
  skipping/HostSurvey.cpp
  skipping/Outline.cpp)
set(ir_sources
  DeviceNaming.cpp
  HostBitcode.cpp
  HostNaming.cpp
  ir/Compat.cpp
  ir/Entries.cpp
  ir/ManifestSection.cpp
  ir/OffloadInfo.cpp
  ir/Rename.cpp
  ir/SharedLaunch.cpp
  ir/StrongSymbols.cpp
  ir/Traps.cpp
  layouts/DeviceVariables.cpp
  layouts/Kernels.cpp
  naming/OtherNames.cpp
  pairing/Stubs.cpp
  records/HostAdditions.cpp)

# Clang's and LLVM's symbols are left for the compiler that loads the plugin.
add_library(ompnames-plugin MODULE
  ${front_end_sources} ${ir_sources} VersionCheck.cpp ir/PassHook.cpp)
_ompnames_plugin_name(${LLVM_VERSION_MAJOR} "${clang_vendor}" plugin_name)
set_target_properties(ompnames-plugin PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME "${plugin_name}")
set_source_files_properties(core/Version.cpp PROPERTIES
  COMPILE_DEFINITIONS
    "OMPNAMES_CLANG_VENDOR=\"${clang_vendor}\";OMPNAMES_CLANG_BANNER=\"${clang_banner}\"")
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

if(LLVM_VERSION_MAJOR GREATER_EQUAL 19)
  add_subdirectory(link)
endif()
if(LLVM_VERSION_MAJOR GREATER_EQUAL 22)
  add_subdirectory(flang)
endif()

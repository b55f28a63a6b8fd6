# Building inside another project, by FetchContent or add_subdirectory.

if(project_clang_problem)
  message(FATAL_ERROR "${project_clang_problem}")
endif()

# Build for the Clang that will load the plugin. Its resources are in
# PREFIX/lib/clang/VERSION.
if(project_clang AND NOT Clang_DIR)
  execute_process(COMMAND "${project_clang}" -print-resource-dir
    OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE)
  get_filename_component(Clang_DIR "${resources}/../../cmake/clang" ABSOLUTE)
endif()
if(NOT Clang_DIR AND project_flang_plugin
    AND EXISTS "${project_flang_prefix}/lib/cmake/clang/ClangConfig.cmake")
  set(Clang_DIR "${project_flang_prefix}/lib/cmake/clang")
endif()
if(project_clang
    AND (NOT EXISTS "${Clang_DIR}/ClangConfig.cmake" OR NOT EXISTS "${Clang_DIR}/../llvm"))
  message(FATAL_ERROR
    "Building ompnames needs the development files of ${project_clang}, which are not in "
    "${Clang_DIR}. Install them (Debian: apt install libclang-${project_clang_major}-dev "
    "llvm-${project_clang_major}-dev), or set Clang_DIR.")
endif()

# The plugin runs inside the compiler. The enclosing project's flags are for its
# own programs: offloading, sanitizers or another C++ library would break it.
set(OMPNAMES_CXX_FLAGS "-O2 -DNDEBUG" CACHE STRING
  "Flags for compiling ompnames itself, in place of the enclosing project's")
foreach(kind IN ITEMS C CXX EXE_LINKER MODULE_LINKER)
  set(CMAKE_${kind}_FLAGS "")
  foreach(config IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
    string(TOUPPER "${config}" config)
    set(CMAKE_${kind}_FLAGS_${config} "")
    set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_${config} OFF)
  endforeach()
endforeach()
set(CMAKE_CXX_FLAGS "${OMPNAMES_CXX_FLAGS}")
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_CXX_CLANG_TIDY "")
foreach(property IN ITEMS COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES
    LINK_DIRECTORIES LINK_LIBRARIES LINK_OPTIONS)
  set_property(DIRECTORY PROPERTY ${property} "")
endforeach()

# Defines what find_package(ompnames) would.
function(offer_to_enclosing_project)
  # Compiled only for a project that device-links or verifies.
  set_target_properties(ompnames-tool PROPERTIES EXCLUDE_FROM_ALL ON)
  add_executable(ompnames::tool ALIAS ompnames-tool)
  set_property(GLOBAL PROPERTY OMPNAMES_HELPER_FOLDER "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")

  if(NOT project_clang)
    set_target_properties(ompnames-plugin PROPERTIES EXCLUDE_FROM_ALL ON)
    _ompnames_define_empty_plugin()
    return()
  endif()
  get_target_property(built ompnames-plugin OUTPUT_NAME)
  if(NOT built STREQUAL project_plugin)
    message(FATAL_ERROR
      "Clang_DIR (${Clang_DIR}) gives ${built}, but the project compiles with "
      "${project_clang}, which needs ${project_plugin}.")
  endif()

  # Dependency files hold absolute paths. Ninja knows a custom command's output
  # by such a path, but not a library, and would notice a new plugin a run late.
  set(stamp "${PROJECT_BINARY_DIR}/plugin.stamp")
  add_custom_command(OUTPUT "${stamp}"
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
    DEPENDS ompnames-plugin VERBATIM)
  add_custom_target(ompnames-plugin-stamp DEPENDS "${stamp}")
  _ompnames_define_plugin("${project_clang}" "$<TARGET_FILE:ompnames-plugin>" "${stamp}")
  add_dependencies(ompnames::plugin ompnames-plugin-stamp)
endfunction()

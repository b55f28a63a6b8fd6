cmake_minimum_required(VERSION 3.20)

# Before project() enables languages that an enclosing project doesn't use.
include(cmake/ompnamesFunctions.cmake)
_ompnames_find_project_clang(project_clang project_clang_major project_plugin
  project_clang_problem)
_ompnames_find_project_flang(project_flang_plugin project_flang_prefix)

project(ompnames VERSION 0.4.0 LANGUAGES C CXX
  DESCRIPTION "Unique, stable kernel names for Clang's OpenMP offloading")

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(ompnames_top_level ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
else()
  set(ompnames_top_level OFF)
  include(cmake/Subproject.cmake)
endif()

option(OMPNAMES_TESTS "Define the check targets" ${ompnames_top_level})
option(OMPNAMES_WERROR "Treat compiler warnings as errors" OFF)
option(OMPNAMES_ASSERTIONS "Compile without NDEBUG, whatever the build type" OFF)
option(OMPNAMES_UNITY "Compile groups of sources as one file each" ON)
option(OMPNAMES_FUZZ "Build the fuzzer, with Clang and its sanitizers" OFF)
if(ompnames_top_level)
  set(OMPNAMES_TOOL "" CACHE FILEPATH "An ompnames command to use in place of building one")
endif()

include(cmake/BuildSettings.cmake)

add_subdirectory(lib)
add_subdirectory(plugin)
add_subdirectory(tools/ompnames)
if(OMPNAMES_TESTS)
  add_subdirectory(test)
endif()

if(ompnames_top_level)
  include(cmake/Install.cmake)
  include(cmake/DebianPackage.cmake)
else()
  offer_to_enclosing_project()
  _ompnames_serve_flang()
endif()

# Finds the Clang to build for, and defines ompnames-settings: the flags that
# every target of the project compiles with.

# Clang's own package would take the first LLVM of its version on the system.
if(Clang_DIR)
  find_package(LLVM REQUIRED CONFIG HINTS "${Clang_DIR}/../llvm")
endif()
find_package(Clang REQUIRED CONFIG)
if(LLVM_VERSION_MAJOR LESS 14)
  message(FATAL_ERROR "ompnames needs Clang 14 or later; found ${LLVM_PACKAGE_VERSION}")
endif()
# The development files don't name the vendor; the compiler beside them does.
_ompnames_identify_clang("${LLVM_TOOLS_BINARY_DIR}/clang" clang_major clang_vendor)
set(clang_banner "")
if(clang_vendor)
  execute_process(COMMAND "${LLVM_TOOLS_BINARY_DIR}/clang" --version OUTPUT_VARIABLE clang_banner)
  string(REGEX REPLACE "\n.*" "" clang_banner "${clang_banner}")
endif()
message(STATUS "ompnames: building for Clang ${LLVM_PACKAGE_VERSION}")

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# The tool finds the plugins by their place relative to itself, so an installed
# tree can move. An enclosing project's install folders are left for it to set.
set(bin_to_plugins ../lib)
if(ompnames_top_level)
  include(GNUInstallDirs)
  file(RELATIVE_PATH bin_to_plugins
    "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/ompnames")
endif()

add_library(ompnames-settings INTERFACE)
target_include_directories(ompnames-settings INTERFACE "${PROJECT_SOURCE_DIR}/include")
target_include_directories(ompnames-settings SYSTEM INTERFACE
  ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
target_compile_definitions(ompnames-settings INTERFACE
  OMPNAMES_VERSION="${PROJECT_VERSION}")
target_compile_options(ompnames-settings INTERFACE
  -Wall -Wextra -fno-exceptions -fno-rtti -ffunction-sections -fdata-sections
  $<$<BOOL:${OMPNAMES_WERROR}>:-Werror>)
# This suits a Clang built without assertions too: the checks that change LLVM's
# layouts follow its installed abi-breaking.h, and not NDEBUG.
if(OMPNAMES_ASSERTIONS)
  target_compile_options(ompnames-settings INTERFACE -UNDEBUG)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/CxxLibrary.cmake")
get_target_property(llvm_support LLVMSupport LOCATION)
ompnames_match_cxx_library("${llvm_support}" cxx_library)
target_compile_options(ompnames-settings INTERFACE ${cxx_library})
target_link_options(ompnames-settings INTERFACE ${cxx_library} LINKER:--gc-sections,--as-needed)

# Parsing LLVM's headers is most of a compile, so a target does it once.
function(ompnames_unity target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${OMPNAMES_UNITY} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

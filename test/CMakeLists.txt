# `check` builds and runs everything; the default target builds none of it.

add_subdirectory(fuzz)
add_subdirectory(gpu)

find_package(GTest)
find_package(Python3 COMPONENTS Interpreter)
find_program(OMPNAMES_LIT NAMES lit.py lit llvm-lit NAMES_PER_DIR
  HINTS "${LLVM_TOOLS_BINARY_DIR}/../build/utils/lit" "${LLVM_TOOLS_BINARY_DIR}")
if(NOT GTest_FOUND OR NOT Python3_FOUND OR NOT OMPNAMES_LIT)
  add_custom_target(check
    COMMAND "${CMAKE_COMMAND}" -E echo
      "The tests need GoogleTest, Python 3 and lit; scripts/test installs them."
    COMMAND "${CMAKE_COMMAND}" -E false
    VERBATIM)
  return()
endif()

add_subdirectory(unit)

set(assertions False)
if(OMPNAMES_ASSERTIONS)
  set(assertions True)
endif()
configure_file(lit/lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)
set(run_lit "${PROJECT_BINARY_DIR}/run-lit")
configure_file(run-lit.in "${run_lit}" @ONLY)

add_custom_target(check-depends)
add_dependencies(check-depends
  ompnames-plugin ompnames-tool ompnames-unit-tests ompnames-tool-tests ompnames-fuzz-entry
  ompnames-stand-in)
add_custom_target(check COMMAND "${run_lit}" USES_TERMINAL VERBATIM)
add_dependencies(check check-depends)

add_custom_target(check-plugin COMMAND "${run_lit}" --param without-tool USES_TERMINAL VERBATIM)
add_dependencies(check-plugin ompnames-plugin)

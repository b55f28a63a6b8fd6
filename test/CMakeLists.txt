# `check` builds and runs everything; the default target builds none of it.

add_subdirectory(fuzz)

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

configure_file(lit/lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)
add_custom_target(check
  COMMAND Python3::Interpreter "${OMPNAMES_LIT}" -sv --no-progress-bar
    --output "${PROJECT_BINARY_DIR}/test-results.json"
    "${CMAKE_CURRENT_BINARY_DIR}/lit"
  USES_TERMINAL VERBATIM)
add_dependencies(check ompnames-plugin ompnames-tool ompnames-unit-tests ompnames-fuzz-entry)

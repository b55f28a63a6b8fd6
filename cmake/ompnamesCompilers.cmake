# Which compilers a project uses. A vendor's has an ID of its own in CMake, so
# each is asked whether it is Clang underneath.

cmake_policy(VERSION 3.20)

# The rule is that of include/ompnames/Vendor.h.
function(_ompnames_vendor_of version vendor)
  set(${vendor} "" PARENT_SCOPE)
  string(TOLOWER "${version}" version)
  if(version MATCHES "^([a-z]+)")
    set(word "${CMAKE_MATCH_1}")
    if(NOT word MATCHES "^(clang|flang|debian|ubuntu|alpine|homebrew)$")
      set(${vendor} "${word}" PARENT_SCOPE)
    endif()
  endif()
endfunction()

# Gives an empty `major` unless `command` is Clang.
function(_ompnames_identify_clang command major vendor)
  execute_process(COMMAND ${command} -E -dM -x c /dev/null OUTPUT_VARIABLE macros ERROR_QUIET)
  if(NOT macros)
    execute_process(COMMAND ${command} -E -dM -x c++ /dev/null OUTPUT_VARIABLE macros ERROR_QUIET)
  endif()
  set(${major} "" PARENT_SCOPE)
  set(${vendor} "" PARENT_SCOPE)
  if(NOT macros MATCHES "#define __clang_major__ ([0-9]+)")
    return()
  endif()
  set(${major} ${CMAKE_MATCH_1} PARENT_SCOPE)
  string(REGEX MATCH "#define __VERSION__ \"([A-Za-z]*)" line "${macros}")
  _ompnames_vendor_of("${CMAKE_MATCH_1}" word)
  set(${vendor} "${word}" PARENT_SCOPE)
endfunction()

function(_ompnames_plugin_name major vendor name)
  string(JOIN - stem libompnames ${major} ${vendor})
  set(${name} "${stem}.so" PARENT_SCOPE)
endfunction()

# Gives one program that runs the compiler of `language`. With CC="ccache clang",
# CMake takes ccache for the compiler and clang for its first argument.
function(_ompnames_program_of language program)
  set(${program} "${CMAKE_${language}_COMPILER}" PARENT_SCOPE)
  if(NOT CMAKE_${language}_COMPILER_ARG1)
    return()
  endif()
  set(script "${CMAKE_BINARY_DIR}/CMakeFiles/ompnames/${language}")
  string(REPLACE "'" "'\\''" path "${CMAKE_${language}_COMPILER}")
  set(rest "${CMAKE_${language}_COMPILER_ARG1}")
  file(CONFIGURE OUTPUT "${script}" CONTENT "#!/bin/sh\nexec '@path@' @rest@ \"$@\"\n" @ONLY)
  file(CHMOD "${script}" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  set(${program} "${script}" PARENT_SCOPE)
endfunction()

function(_ompnames_find_project_gcc gcc)
  set(${gcc} "" PARENT_SCOPE)
  foreach(language IN ITEMS Fortran CXX C)
    if(CMAKE_${language}_COMPILER_ID STREQUAL "GNU")
      _ompnames_program_of(${language} program)
      set(${gcc} "${program}" PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# Gives the Clang that compiles the project's C or C++, its major version and its
# plugin's name; nothing for a project of GCC's; or else a message in `problem`.
function(_ompnames_find_project_clang clang major plugin problem)
  set(names "")
  set(ids Clang)
  set(${clang} "" PARENT_SCOPE)
  foreach(language IN ITEMS C CXX)
    if(NOT CMAKE_${language}_COMPILER_ID OR CMAKE_${language}_COMPILER_ID STREQUAL "GNU")
      continue()
    endif()
    separate_arguments(rest UNIX_COMMAND "${CMAKE_${language}_COMPILER_ARG1}")
    # MPICH's wrappers take the compiler from these.
    separate_arguments(choice UNIX_COMMAND "${CMAKE_${language}_FLAGS}")
    list(FILTER choice INCLUDE REGEX "^-(cc|cxx|config)=")
    _ompnames_identify_clang("${CMAKE_${language}_COMPILER};${rest};${choice}" found vendor)
    # A wrapper may lack the environment in which CMake found it to be Clang.
    if(NOT found AND CMAKE_${language}_COMPILER_ID STREQUAL "Clang")
      string(REGEX MATCH "^[0-9]+" found "${CMAKE_${language}_COMPILER_VERSION}")
    endif()
    if(found)
      _ompnames_plugin_name(${found} "${vendor}" name)
      list(APPEND names ${name})
      list(APPEND ids ${CMAKE_${language}_COMPILER_ID})
      _ompnames_program_of(${language} program)
      set(${clang} "${program}" PARENT_SCOPE)
      set(${major} ${found} PARENT_SCOPE)
      set(${plugin} ${name} PARENT_SCOPE)
    endif()
  endforeach()
  list(REMOVE_DUPLICATES names)
  list(REMOVE_DUPLICATES ids)
  list(JOIN ids "," ids)
  set_property(GLOBAL PROPERTY OMPNAMES_CLANG_IDS "${ids}")

  set(text "")
  _ompnames_find_project_gcc(gcc)
  if(NOT names AND NOT gcc AND NOT CMAKE_Fortran_COMPILER_ID STREQUAL "LLVMFlang")
    string(CONCAT text "ompnames works with Clang, Flang and GCC, and none of them compiles this project. "
      "Look for it after project(), and set CMAKE_C_COMPILER or CMAKE_CXX_COMPILER.")
  elseif(names MATCHES ";")
    string(CONCAT text
      "C is compiled with ${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION} and C++ with "
      "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Offloading objects, and ompnames, "
      "need one version and one vendor for both.")
  endif()
  set(${problem} "${text}" PARENT_SCOPE)
endfunction()

# Gives the name of the plugin for the project's Flang, and the folder that Flang
# is installed in; or nothing.
function(_ompnames_find_project_flang plugin prefix)
  set(${plugin} "" PARENT_SCOPE)
  if(NOT CMAKE_Fortran_COMPILER_ID STREQUAL "LLVMFlang")
    return()
  endif()
  _ompnames_program_of(Fortran flang)
  execute_process(COMMAND "${flang}" --version OUTPUT_VARIABLE banner ERROR_QUIET)
  _ompnames_vendor_of("${banner}" vendor)
  string(REGEX MATCH "^[0-9]+" major "${CMAKE_Fortran_COMPILER_VERSION}")
  _ompnames_plugin_name(flang-${major} "${vendor}" name)
  set(${plugin} ${name} PARENT_SCOPE)
  execute_process(COMMAND "${flang}" -print-resource-dir
    OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  get_filename_component(folder "${resources}/../../.." ABSOLUTE)
  set(${prefix} "${folder}" PARENT_SCOPE)
endfunction()

# Gives a generator expression for `flags` that other compilers don't see.
function(_ompnames_for_clang result flags)
  get_property(ids GLOBAL PROPERTY OMPNAMES_CLANG_IDS)
  set(${result}
    "$<$<OR:$<COMPILE_LANG_AND_ID:C,${ids}>,$<COMPILE_LANG_AND_ID:CXX,${ids}>>:${flags}>"
    PARENT_SCOPE)
endfunction()

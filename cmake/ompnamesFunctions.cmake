# What a project gets from find_package(ompnames) and from FetchContent alike.
# docs/adopting.md is the reference; names that begin with _ are private.

cmake_policy(VERSION 3.20)

include("${CMAKE_CURRENT_LIST_DIR}/ompnamesCompilers.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ompnamesDependencies.cmake")

set(_ompnames_gcc_links
  "$<OR:$<LINK_LANG_AND_ID:C,GNU>,$<LINK_LANG_AND_ID:CXX,GNU>,$<LINK_LANG_AND_ID:Fortran,GNU>>"
  CACHE INTERNAL "")
set(_ompnames_target_flag "-(offload-arch|offload-targets|fopenmp-targets)=" CACHE INTERNAL "")

# Defines ompnames::plugin. Clang lists `watched` in each dependency file, which
# is the only way for a library to make its users' objects depend on a file.
function(_ompnames_define_plugin clang plugin watched)
  _ompnames_for_clang(load "-fplugin=${plugin}")
  _ompnames_for_clang(watch "SHELL:-Xclang \"-fdepfile-entry=${watched}\"")
  add_library(ompnames::plugin INTERFACE IMPORTED GLOBAL)
  set_target_properties(ompnames::plugin PROPERTIES
    INTERFACE_COMPILE_OPTIONS "${load};${watch}"
    OMPNAMES_CLANG "${clang}")
endfunction()

# GCC names no kernel after an inode, so it has nothing to load.
function(_ompnames_define_empty_plugin)
  _ompnames_find_project_gcc(gcc)
  if(gcc)
    message(STATUS "ompnames: GCC needs no plugin, so ompnames::plugin adds nothing for it")
  endif()
  add_library(ompnames::plugin INTERFACE IMPORTED GLOBAL)
  # A Clang that is enabled later must not compile without the plugin.
  _ompnames_for_clang(stop "--look-for-ompnames-after-enabling-this-language")
  set_target_properties(ompnames::plugin PROPERTIES
    INTERFACE_COMPILE_OPTIONS "${stop}"
    OMPNAMES_GCC "${gcc}")
endfunction()

# Adds Flang's plugin to ompnames::plugin, once the project has enabled Fortran.
function(_ompnames_serve_flang)
  get_property(done TARGET ompnames::plugin PROPERTY OMPNAMES_FLANG_PREFIX SET)
  if(done)
    return()
  endif()
  _ompnames_find_project_flang(name prefix)
  if(NOT name)
    return()
  endif()
  set_property(TARGET ompnames::plugin PROPERTY OMPNAMES_FLANG_PREFIX "${prefix}")

  set(plugin "")
  if(TARGET ompnames-flang-plugin)
    get_target_property(built ompnames-flang-plugin OUTPUT_NAME)
    if(built STREQUAL name)
      set(plugin "$<TARGET_FILE:ompnames-flang-plugin>")
      add_dependencies(ompnames::plugin ompnames-flang-plugin)
    endif()
  endif()
  get_property(folders GLOBAL PROPERTY OMPNAMES_PLUGIN_FOLDERS)
  foreach(folder IN LISTS folders)
    if(NOT plugin AND EXISTS "${folder}/${name}")
      get_filename_component(plugin "${folder}/${name}" ABSOLUTE)
    endif()
  endforeach()
  if(plugin)
    set_property(TARGET ompnames::plugin APPEND PROPERTY INTERFACE_COMPILE_OPTIONS
      "$<$<COMPILE_LANG_AND_ID:Fortran,LLVMFlang>:-fpass-plugin=${plugin}>")
  else()
    message(NOTICE "ompnames: there is no ${name}, so Flang compiles without a plugin")
  endif()
endfunction()

# ompnames_enable(<target>...)
function(ompnames_enable target)
  _ompnames_serve_flang()
  foreach(each IN LISTS target ARGN)
    get_target_property(type ${each} TYPE)
    get_target_property(imported ${each} IMPORTED)
    if(imported OR type MATCHES "^(INTERFACE_LIBRARY|UTILITY)$")
      message(FATAL_ERROR "ompnames_enable: ${each} compiles nothing; name the targets that use it")
    endif()
    # A property, because target_link_libraries would force its keyword form on
    # the project, and a static library would export a dependency on this package.
    set_property(TARGET ${each} APPEND PROPERTY LINK_LIBRARIES ompnames::plugin)
  endforeach()
endfunction()

# Sets the cache entry OMPNAMES_OMPTARGET to the libomptarget of `clang`.
function(_ompnames_find_runtime clang)
  execute_process(COMMAND sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/find-runtime.sh" "${clang}"
    OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE)
  find_library(OMPNAMES_OMPTARGET omptarget
    PATHS "${folder}" ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES} ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES}
    NO_DEFAULT_PATH
    DOC "The OpenMP offload runtime of the project's Clang")
  if(NOT OMPNAMES_OMPTARGET)
    message(FATAL_ERROR "Found no libomptarget for ${clang}. Set OMPNAMES_OMPTARGET to it; "
      "`ompnames doctor --clang ${clang}` says how to install it.")
  endif()
endfunction()

# Whether the flags so far have Flang compile `library` for a device.
function(_ompnames_flang_offloads library result)
  get_property(options TARGET ${library} PROPERTY COMPILE_OPTIONS)
  foreach(config IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
    string(TOUPPER "${config}" config)
    list(APPEND options "${CMAKE_Fortran_FLAGS_${config}}")
  endforeach()
  _ompnames_walk(${library} linked)
  foreach(item IN LISTS linked)
    if(TARGET "${item}")
      get_property(inherited TARGET ${item} PROPERTY INTERFACE_COMPILE_OPTIONS)
      list(APPEND options ${inherited})
    endif()
  endforeach()
  set(${result} OFF PARENT_SCOPE)
  if(CMAKE_Fortran_COMPILER_ID STREQUAL "LLVMFlang"
      AND "${CMAKE_Fortran_FLAGS} ${options}" MATCHES "${_ompnames_target_flag}")
    set(${result} ON PARENT_SCOPE)
  endif()
endfunction()

# Gives dlink's arguments for those of the project's flags on which a device link
# depends. Others could spoil that link, which makes no program.
function(_ompnames_pass_link_flags library result)
  string(JOIN "|" wanted "-?-coverage$" "-f(no-)?(profile-|cs-profile-|sanitize)" "-shared-liba?san$"
    "-f(no-)?(openmp-target-jit|offload-lto)" "-O" "-nogpulib$" "-stdlib=" "--libomptarget-.*="
    "--(cuda|ptxas|rocm|rocm-device-lib)-path=" "--(target|sysroot|gcc-toolchain|gcc-install-dir)=")
  get_property(own TARGET ${library} PROPERTY COMPILE_OPTIONS)
  list(FILTER own INCLUDE REGEX "^SHELL:[^<>]*$")
  list(TRANSFORM own REPLACE "^SHELL:" "")
  list(JOIN own " " own)
  if(CMAKE_SYSROOT)
    string(APPEND own " \"--sysroot=${CMAKE_SYSROOT}\"")
  endif()

  set(variables own CMAKE_EXE_LINKER_FLAGS)
  set(arguments "")
  set(languages C CXX)
  _ompnames_flang_offloads(${library} offloads)
  if(offloads)
    list(APPEND languages Fortran)
  endif()
  foreach(language IN LISTS languages)
    if(NOT CMAKE_${language}_COMPILER_LOADED OR CMAKE_${language}_COMPILER_ID STREQUAL "GNU")
      continue()
    endif()
    list(APPEND variables CMAKE_${language}_FLAGS)
    if(CMAKE_${language}_COMPILER_TARGET)
      string(APPEND own " --target=${CMAKE_${language}_COMPILER_TARGET}")
    endif()
    # A custom command can't evaluate options that depend on the language.
    set(kept "$<FILTER:$<TARGET_PROPERTY:${library},COMPILE_OPTIONS>,INCLUDE,^(${wanted})>")
    set(file "${CMAKE_CURRENT_BINARY_DIR}/ompnames-${library}-$<CONFIG>-${language}.flags")
    file(GENERATE OUTPUT "${file}"
      CONTENT "$<$<BOOL:${kept}>:\"--clang-arg=$<JOIN:${kept},\"\n\"--clang-arg=>\"\n>"
      CONDITION "$<COMPILE_LANGUAGE:${language}>" TARGET ${library})
    list(APPEND arguments "@${file}")
  endforeach()

  foreach(variable IN LISTS variables)
    foreach(config IN ITEMS "" ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
      string(TOUPPER "_${config}" suffix)
      set(condition "$<CONFIG:${config}>")
      if(config STREQUAL "")
        set(suffix "")
        set(condition 1)
      endif()
      separate_arguments(words UNIX_COMMAND "${${variable}${suffix}}")
      list(FILTER words INCLUDE REGEX "^(${wanted})")
      list(TRANSFORM words REPLACE ">" "$<ANGLE-R>")
      list(TRANSFORM words REPLACE ".+" "$<${condition}:--clang-arg=\\0>")
      list(APPEND arguments ${words})
    endforeach()
  endforeach()
  set(${result} "${arguments}" PARENT_SCOPE)
endfunction()

# Gives the object libraries that `library` links, and those of ARGN.
function(_ompnames_find_object_libraries library result)
  set(found "")
  get_property(linked TARGET ${library} PROPERTY LINK_LIBRARIES)
  list(TRANSFORM linked REPLACE "^\\$<BUILD_(LOCAL_)?INTERFACE:([^<>]*)>$" "\\2")
  foreach(part IN LISTS ARGN linked)
    if(NOT TARGET "${part}")
      continue()
    endif()
    get_property(aliased TARGET ${part} PROPERTY ALIASED_TARGET)
    if(aliased)
      set(part ${aliased})
    endif()
    get_property(type TARGET ${part} PROPERTY TYPE)
    get_property(imported TARGET ${part} PROPERTY IMPORTED)
    if(type STREQUAL "OBJECT_LIBRARY" AND NOT imported)
      list(APPEND found ${part})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES found)
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

function(_ompnames_prepare_object_libraries library prepare)
  get_property(sources TARGET ${library} PROPERTY SOURCES)
  string(REGEX MATCHALL "TARGET_OBJECTS:[^<>]+" named "${sources}")
  list(TRANSFORM named REPLACE "^TARGET_OBJECTS:" "")
  _ompnames_find_object_libraries(${library} parts ${named})
  foreach(part IN LISTS parts)
    cmake_language(CALL ${prepare} ${part})
  endforeach()
endfunction()

function(_ompnames_compile_for_dlink target)
  ompnames_enable(${target})
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:-fno-lto>"
    "$<$<COMPILE_LANG_AND_ID:Fortran,LLVMFlang>:-fno-lto>")
  set_property(TARGET ${target} PROPERTY INTERPROCEDURAL_OPTIMIZATION OFF)
endfunction()

# Links `target` with the runtime in the way of `ompnames dlink --print-link-flags`,
# where `condition` holds.
function(_ompnames_link_runtime target condition)
  # One word, which CMake can't reorder. With -L, GCC would take that folder's
  # libgomp, which is LLVM's.
  get_filename_component(runtime "${OMPNAMES_OMPTARGET}" DIRECTORY)
  set(libomp -lomp)
  if(EXISTS "${runtime}/libomp.so")
    set(libomp "${runtime}/libomp.so")
  endif()
  set(word "-Wl,--push-state,--no-as-needed '${libomp}' '${OMPNAMES_OMPTARGET}' -Wl,--pop-state")
  set(scope PRIVATE)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "STATIC_LIBRARY")
    set(scope INTERFACE)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "${word}")
  else()
    target_link_options(${target} PRIVATE "$<${condition}:SHELL:\"${libomp}\" \"${OMPNAMES_OMPTARGET}\">")
  endif()
  target_link_options(${target} ${scope} "$<${condition}:SHELL:-Xlinker -rpath -Xlinker \"${runtime}\">")

  # This gives GCC's code one runtime.
  get_property(helpers GLOBAL PROPERTY OMPNAMES_HELPER_FOLDER)
  target_link_options(${target} ${scope} "$<${_ompnames_gcc_links}:-B${helpers}/gcc>")
endfunction()

# Flang has no --offload-link, so it needs a target: the project's, or else any.
function(_ompnames_relink_with_flang target clang)
  set(flags "$<FILTER:$<TARGET_PROPERTY:COMPILE_OPTIONS>,INCLUDE,^(SHELL:)?(-fopenmp|--offload-)>")
  _ompnames_flang_offloads(${target} offloads)
  get_property(given TARGET ${target} PROPERTY LINK_OPTIONS)
  if(NOT offloads AND NOT "${given} ${CMAKE_EXE_LINKER_FLAGS}" MATCHES "${_ompnames_target_flag}")
    execute_process(COMMAND "${clang}" -dumpmachine OUTPUT_VARIABLE host OUTPUT_STRIP_TRAILING_WHITESPACE)
    set(flags "SHELL:-fopenmp -fopenmp-targets=${host} -L/ompnames/--host-only")
  endif()
  target_link_options(${target} PRIVATE "$<$<LINK_LANG_AND_ID:Fortran,LLVMFlang>:${flags}>")
endfunction()

# As `ompnames dlink --link`, by flags alone: see tools/ompnames/dlink/relink/Relink.h.
function(_ompnames_relink target clang)
  get_property(helpers GLOBAL PROPERTY OMPNAMES_HELPER_FOLDER)
  set(settings "--clang=${clang}" ${ARGN})
  list(TRANSFORM settings PREPEND "-L/ompnames/")
  target_link_options(${target} PRIVATE "-B${helpers}/link" ${settings})
  add_dependencies(${target} ompnames::tool)
  if(TARGET ompnames-link-plugin)
    add_dependencies(${target} ompnames-link-plugin)
  endif()

  # A link that has no flags for offloading must still get to Clang's wrapper.
  _ompnames_identify_clang("${clang}" major vendor)
  if(major LESS 19)
    message(STATUS "ompnames: the link of ${target} is Clang's own, as INCREMENTAL needs Clang 19")
  endif()
  if(major LESS 15)
    return()
  endif()
  target_link_options(${target} PRIVATE
    "$<$<AND:$<LINK_LANGUAGE:C,CXX>,$<NOT:${_ompnames_gcc_links}>>:--offload-link>")
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _ompnames_relink_with_flang [[${target}]] [[${clang}]])")
  if("GNU" MATCHES "^(${CMAKE_C_COMPILER_ID}|${CMAKE_CXX_COMPILER_ID}|${CMAKE_Fortran_COMPILER_ID})$")
    _ompnames_find_runtime("${clang}")
    _ompnames_link_runtime(${target} "${_ompnames_gcc_links}")
    target_link_options(${target} PRIVATE
      "$<${_ompnames_gcc_links}:SHELL:-wrapper \"${helpers}/link/clang-linker-wrapper\">")
  endif()
endfunction()

# Gives dlink's options for INCREMENTAL.
function(_ompnames_cache_options options)
  set(OMPNAMES_CACHE "${CMAKE_BINARY_DIR}/ompnames-cache" CACHE PATH
    "Where INCREMENTAL keeps the device's machine code")
  option(OMPNAMES_VERBOSE "Have INCREMENTAL say how many parts it reused" OFF)
  get_filename_component(cache "${OMPNAMES_CACHE}" ABSOLUTE BASE_DIR "${CMAKE_BINARY_DIR}")
  set(words "--cache=${cache}")
  if(OMPNAMES_VERBOSE)
    list(APPEND words -v)
  endif()
  set(${options} ${words} PARENT_SCOPE)
endfunction()

# ompnames_add_device_link(<library> [CLOSED] [INCREMENTAL] [TARGETS <triple[:arch]>...]
#                          [CLANG_ARGS <arg>...] [GCC_ARGS <arg>...])
function(ompnames_add_device_link library)
  cmake_parse_arguments(PARSE_ARGV 1 arg "CLOSED;INCREMENTAL" "" "TARGETS;CLANG_ARGS;GCC_ARGS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "ompnames_add_device_link: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  get_target_property(type ${library} TYPE)
  set(prepare _ompnames_compile_for_dlink)
  if(arg_INCREMENTAL AND type MATCHES "^(EXECUTABLE|(SHARED|MODULE)_LIBRARY)$")
    set(prepare ompnames_enable)
  elseif(NOT type STREQUAL "STATIC_LIBRARY")
    message(FATAL_ERROR "ompnames_add_device_link: ${library} is not a static library; "
      "an executable or a shared library needs INCREMENTAL")
  endif()
  cmake_language(CALL ${prepare} ${library})
  # The project may add to the library later.
  cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${CMAKE_BINARY_DIR}]]
    CALL _ompnames_prepare_object_libraries [[${library}]] ${prepare})")

  get_target_property(clang ompnames::plugin OMPNAMES_CLANG)
  get_target_property(gcc ompnames::plugin OMPNAMES_GCC)
  _ompnames_flang_offloads(${library} offloads)
  if(NOT clang AND (offloads OR NOT gcc))
    get_target_property(prefix ompnames::plugin OMPNAMES_FLANG_PREFIX)
    set(clang "${prefix}/bin/clang")
  endif()
  set(options "")
  if(arg_INCREMENTAL AND NOT clang)
    message(FATAL_ERROR "ompnames_add_device_link: INCREMENTAL doesn't serve GCC's device code")
  elseif(arg_INCREMENTAL)
    _ompnames_cache_options(options)
  endif()
  list(TRANSFORM arg_CLANG_ARGS PREPEND "--clang-arg=")
  if(NOT type STREQUAL "STATIC_LIBRARY")
    _ompnames_relink(${library} "${clang}" ${options} ${arg_CLANG_ARGS})
    return()
  endif()

  if(clang)
    _ompnames_find_runtime("${clang}")
    _ompnames_link_runtime(${library} 1)
    get_filename_component(runtime "${OMPNAMES_OMPTARGET}" DIRECTORY)
    _ompnames_pass_link_flags(${library} flags)
    list(APPEND options --clang "${clang}" "--clang-arg=-L${runtime}" ${flags} ${arg_CLANG_ARGS})
    _ompnames_for_clang(anchor "-fplugin-arg-ompnames-anchor")
    target_compile_options(${library} PRIVATE "${anchor}")
  else()
    list(TRANSFORM arg_GCC_ARGS PREPEND "--gcc-arg=")
    list(APPEND options --gcc "${gcc}" ${arg_GCC_ARGS})
    set_property(TARGET ${library} APPEND PROPERTY INTERFACE_LINK_LIBRARIES -lgomp)
  endif()
  if(arg_CLOSED)
    list(APPEND options --closed)
  endif()
  list(TRANSFORM arg_TARGETS PREPEND "--target=")
  _ompnames_follow_dependencies(${library} archives)
  add_custom_command(TARGET ${library} POST_BUILD
    COMMAND ompnames::tool dlink ${options} ${arg_TARGETS}
      "$<$<BOOL:${archives}>:--dependency=$<JOIN:${archives},;--dependency=>>"
      -o "$<TARGET_FILE:${library}>" "$<TARGET_FILE:${library}>"
    COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

# Writes verify's arguments to a file, as they may be too long for a command.
function(_ompnames_list_objects target file)
  set(sources "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},SOURCES>>")
  set(borrowed "$<FILTER:${sources},INCLUDE,^/.*[.]o$>")
  _ompnames_find_object_libraries(${target} parts)
  list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
  # The order of the link decides which copy of an inline function is kept.
  set(objects "$<TARGET_OBJECTS:${target}>;${borrowed};${parts}")
  if(CMAKE_GENERATOR MATCHES Ninja)
    set(objects "${borrowed};${parts};$<TARGET_OBJECTS:${target}>")
  endif()
  set(objects "$<REMOVE_DUPLICATES:$<FILTER:${objects},INCLUDE,.>>")
  file(GENERATE OUTPUT "${file}"
    CONTENT "$<$<BOOL:${objects}>:\"--object=$<JOIN:${objects},\"\n\"--object=>\"\n>")
endfunction()

# ompnames_verify(<target> [REQUIRE_PLUGIN | REQUIRE_PLUGIN_ALL] [EXPECT <triple[:arch]>...])
function(ompnames_verify target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "REQUIRE_PLUGIN;REQUIRE_PLUGIN_ALL" "" "EXPECT")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "ompnames_verify: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  list(TRANSFORM arg_EXPECT PREPEND "--expect=" OUTPUT_VARIABLE options)
  if(arg_REQUIRE_PLUGIN_ALL)
    list(APPEND options --require-plugin=all)
  elseif(arg_REQUIRE_PLUGIN)
    list(APPEND options --require-plugin)
  endif()
  # An archive holds its objects already.
  get_target_property(type ${target} TYPE)
  if(NOT type STREQUAL "STATIC_LIBRARY")
    set(file "${CMAKE_CURRENT_BINARY_DIR}/ompnames-${target}-$<CONFIG>.objects")
    cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${CMAKE_BINARY_DIR}]]
      CALL _ompnames_list_objects [[${target}]] [[${file}]])")
    list(APPEND options "@${file}")
  endif()
  add_custom_command(TARGET ${target} POST_BUILD
    COMMAND ompnames::tool verify ${options} "$<TARGET_FILE:${target}>"
    VERBATIM)
endfunction()

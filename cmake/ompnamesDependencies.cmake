# The static libraries that a device-linked library depends on.

cmake_policy(VERSION 3.20)

# Gives the targets and archives that come with `target` into a link.
function(_ompnames_walk target result)
  set(met "")
  get_property(pending TARGET ${target} PROPERTY LINK_LIBRARIES)
  while(NOT "${pending}" STREQUAL "")
    list(POP_FRONT pending item)
    string(REGEX REPLACE "^(\\$<(LINK_ONLY|BUILD_INTERFACE|BUILD_LOCAL_INTERFACE):)+([^<>]*)>+$" "\\3"
      item "${item}")
    if(TARGET "${item}")
      get_property(aliased TARGET ${item} PROPERTY ALIASED_TARGET)
      if(aliased)
        set(item ${aliased})
      endif()
      get_property(type TARGET ${item} PROPERTY TYPE)
      if(NOT item IN_LIST met AND NOT type STREQUAL "SHARED_LIBRARY")
        list(APPEND met ${item})
        get_property(items TARGET ${item} PROPERTY INTERFACE_LINK_LIBRARIES)
        list(APPEND pending ${items})
      endif()
    elseif(item MATCHES "^/[^<>]*\\.a$")
      list(APPEND met "${item}")
    endif()
  endwhile()
  set(${result} "${met}" PARENT_SCOPE)
endfunction()

function(_ompnames_record_dependencies library)
  get_property(home TARGET ${library} PROPERTY BINARY_DIR)
  get_property(archives TARGET ${library} PROPERTY OMPNAMES_ARCHIVES)
  _ompnames_walk(${library} items)
  foreach(item IN LISTS items)
    if(NOT TARGET "${item}")
      if(EXISTS "${item}")
        list(APPEND archives "${item}")
      endif()
      continue()
    endif()
    get_property(type TARGET ${item} PROPERTY TYPE)
    get_property(imported TARGET ${item} PROPERTY IMPORTED)
    _ompnames_walk(${item} needed)
    # A library in a cycle can't be built first, and another folder's imported
    # target can't be named here.
    if(type STREQUAL "STATIC_LIBRARY" AND NOT library IN_LIST needed
        AND (NOT imported OR home STREQUAL CMAKE_CURRENT_BINARY_DIR))
      list(APPEND archives "$<TARGET_FILE:${item}>")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES archives)
  set_property(TARGET ${library} PROPERTY OMPNAMES_ARCHIVES "${archives}")
endfunction()

# Gives a generator expression for the archives, which are known only once the
# project has been read.
function(_ompnames_follow_dependencies library result)
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _ompnames_record_dependencies [[${library}]])")
  _ompnames_call_last("_ompnames_record_dependencies([[${library}]])")
  set(archives "$<GENEX_EVAL:$<TARGET_PROPERTY:${library},OMPNAMES_ARCHIVES>>")
  set(${result} "${archives}" PARENT_SCOPE)

  # Ninja remakes an archive only when an object changes, so one source changes
  # with the dependencies.
  set(text "typedef int ompnames_dependencies;")
  if(CMAKE_C_COMPILER_LOADED)
    set(extension c)
  elseif(CMAKE_CXX_COMPILER_LOADED)
    set(extension cpp)
  else()
    set(extension f90)
    set(text "")
  endif()
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/ompnames-${library}-$<CONFIG>.${extension}")
  set(model "${CMAKE_CURRENT_BINARY_DIR}/ompnames-dependencies.in")
  file(CONFIGURE OUTPUT "${model}" CONTENT "${text}\n")
  add_custom_command(OUTPUT "${stamp}"
    COMMAND "${CMAKE_COMMAND}" -E copy "${model}" "${stamp}"
    DEPENDS "${archives}" VERBATIM)
  target_sources(${library} PRIVATE
    "$<$<BOOL:$<TARGET_PROPERTY:${library},OMPNAMES_ARCHIVES>>:${stamp}>")
endfunction()

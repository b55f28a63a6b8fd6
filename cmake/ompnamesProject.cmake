# Reaches the parts of a project that CMake has yet to read.

cmake_policy(VERSION 3.20)

# Makes `call`, a command as text, once the project has been read. It may be made several times.
function(_ompnames_call_last call)
  get_property(calls GLOBAL PROPERTY OMPNAMES_LAST_CALLS SET)
  if(NOT calls)
    # Each new target reads this variable.
    variable_watch(CMAKE_C_VISIBILITY_PRESET _ompnames_schedule_last_calls)
  endif()
  set_property(GLOBAL APPEND_STRING PROPERTY OMPNAMES_LAST_CALLS "${call}\n")
  _ompnames_schedule_last_calls()
endfunction()

# CMake reads the folders of subdirs() after the end of the top one, and has no later event. So
# the calls are made again at the end of each such folder that has targets.
function(_ompnames_schedule_last_calls)
  # Before version 4, CMake unsets this at a folder's end.
  get_directory_property(reading DIRECTORY "${CMAKE_BINARY_DIR}" DEFINITION CMAKE_CURRENT_LIST_FILE)
  get_property(ended GLOBAL PROPERTY OMPNAMES_TOP_ENDED)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}")
  if(reading AND NOT ended)
    set(folder "${CMAKE_BINARY_DIR}")
  endif()
  get_property(scheduled DIRECTORY "${folder}" PROPERTY OMPNAMES_SCHEDULED)
  if(NOT scheduled)
    set_property(DIRECTORY "${folder}" PROPERTY OMPNAMES_SCHEDULED ON)
    cmake_language(DEFER DIRECTORY "${folder}" CALL _ompnames_make_last_calls)
  endif()
endfunction()

function(_ompnames_make_last_calls)
  set_property(GLOBAL PROPERTY OMPNAMES_TOP_ENDED ON)
  set_property(DIRECTORY PROPERTY OMPNAMES_SCHEDULED OFF)
  get_property(calls GLOBAL PROPERTY OMPNAMES_LAST_CALLS)
  cmake_language(EVAL CODE "${calls}")
endfunction()

# SUBDIRECTORIES has only source folders, and one of those may be added several times.
function(_ompnames_note_folder)
  set_property(GLOBAL APPEND PROPERTY "OMPNAMES_BUILT_IN_${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

# Gives the build folders of `folder` and of its subfolders, but for our own.
function(_ompnames_find_folders folder result)
  set(found "")
  set(waiting "${folder}")
  while(waiting)
    list(POP_FRONT waiting folder)
    get_property(targets DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS)
    if(folder IN_LIST found OR "ompnames-settings" IN_LIST targets)
      continue()
    endif()
    list(APPEND found "${folder}")
    get_property(sources DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
    foreach(source IN LISTS sources)
      get_property(first DIRECTORY "${source}" PROPERTY BINARY_DIR)
      get_property(copies GLOBAL PROPERTY "OMPNAMES_BUILT_IN_${source}")
      list(PREPEND copies "${first}")
      list(REMOVE_DUPLICATES copies)
      list(APPEND waiting ${copies})
      string(MD5 key "${source}")
      list(APPEND added_${key} x)
      list(LENGTH added_${key} added)
      list(LENGTH copies known)
      if(added GREATER known)
        message(FATAL_ERROR "ompnames_enable(ALL) must come before ${source} is added a second time")
      endif()
    endforeach()
  endwhile()
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

# Reaches the parts of a project that CMake has yet to read.

cmake_policy(VERSION 3.20)

# Gives `folder`, or nothing, which means the current one. CMake 4 keeps a path of subdirs() as it
# is written, and then finds no folder by a name such as `a/` or `../a`.
function(_ompnames_name_folder folder result)
  get_filename_component(clean "${folder}" ABSOLUTE)
  if(NOT clean STREQUAL folder)
    set(folder "")
  endif()
  set(${result} "${folder}" PARENT_SCOPE)
endfunction()

function(_ompnames_read_variable result folder variable)
  _ompnames_name_folder("${folder}" folder)
  list(TRANSFORM folder PREPEND "DIRECTORY;")
  get_directory_property(value ${folder} DEFINITION ${variable})
  set(${result} "${value}" PARENT_SCOPE)
endfunction()

# Makes `call`, a command as text, once the project has been read. CMake reads the folders of
# subdirs() after the end of the top one, and has no later event. So the call is made again at the
# end of each such late folder that has targets.
function(_ompnames_call_last call)
  get_property(watching GLOBAL PROPERTY OMPNAMES_WATCHING)
  if(NOT watching)
    set_property(GLOBAL PROPERTY OMPNAMES_WATCHING ON)
    # Each new folder sets the first, and each new target reads the second.
    variable_watch(CMAKE_CURRENT_LIST_DIR _ompnames_note_folder)
    variable_watch(CMAKE_C_VISIBILITY_PRESET _ompnames_note_target)
  endif()
  set_property(GLOBAL APPEND_STRING PROPERTY OMPNAMES_LAST_CALLS "${call}\n")
  _ompnames_schedule_last_calls()
endfunction()

# Makes `call`, a command's name and arguments, at the latest end that is certain to be ahead.
function(_ompnames_call_later call)
  get_property(open DIRECTORY "${CMAKE_BINARY_DIR}" PROPERTY OMPNAMES_SCHEDULED)
  set(where "")
  if(open)
    set(where "DIRECTORY [[${CMAKE_BINARY_DIR}]]")
  endif()
  cmake_language(EVAL CODE "cmake_language(DEFER ${where} CALL ${call})")
endfunction()

function(_ompnames_note_folder variable access)
  get_property(known DIRECTORY PROPERTY OMPNAMES_IS_LATE SET)
  if(access STREQUAL "MODIFIED_ACCESS" AND NOT known)
    get_property(late GLOBAL PROPERTY OMPNAMES_TOP_ENDED SET)
    set_property(DIRECTORY PROPERTY OMPNAMES_IS_LATE ${late})
    # SUBDIRECTORIES has only source folders, and one of those may be added several times.
    set_property(GLOBAL APPEND PROPERTY "OMPNAMES_BUILT_IN_${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")
  endif()
endfunction()

# CMake makes targets of its own after all folders have ended, when nothing can be deferred.
function(_ompnames_note_target)
  get_property(late DIRECTORY PROPERTY OMPNAMES_IS_LATE)
  if(late)
    _ompnames_schedule_last_calls()
  endif()
endfunction()

function(_ompnames_schedule_last_calls)
  # Before version 4, CMake unsets this at a folder's end.
  get_directory_property(reading DIRECTORY "${CMAKE_BINARY_DIR}" DEFINITION CMAKE_CURRENT_LIST_FILE)
  get_property(ended GLOBAL PROPERTY OMPNAMES_TOP_ENDED)
  set(folder "")
  if(reading AND NOT ended)
    set(folder "${CMAKE_BINARY_DIR}")
  endif()
  get_property(scheduled DIRECTORY ${folder} PROPERTY OMPNAMES_SCHEDULED)
  if(NOT scheduled)
    set_property(DIRECTORY ${folder} PROPERTY OMPNAMES_SCHEDULED ON)
    list(TRANSFORM folder PREPEND "DIRECTORY;")
    cmake_language(DEFER ${folder} CALL _ompnames_make_last_calls 16)
  endif()
endfunction()

# Lets the project's deferred calls go first, but only so often, as one of them may do the same.
function(_ompnames_make_last_calls patience)
  cmake_language(DEFER GET_CALL_IDS waiting)
  if(NOT waiting STREQUAL "" AND patience GREATER 0)
    math(EXPR patience "${patience} - 1")
    cmake_language(EVAL CODE "cmake_language(DEFER CALL _ompnames_make_last_calls ${patience})")
    return()
  endif()
  set_property(GLOBAL PROPERTY OMPNAMES_TOP_ENDED ON)
  get_property(calls GLOBAL PROPERTY OMPNAMES_LAST_CALLS)
  cmake_language(EVAL CODE "${calls}")
  set_property(DIRECTORY PROPERTY OMPNAMES_SCHEDULED OFF)
  string(COMPARE NOTEQUAL "${waiting}" "" late)
  set_property(DIRECTORY PROPERTY OMPNAMES_IS_LATE ${late})
endfunction()

# Gives the build folders of `folder` and of its subfolders, but for our own.
function(_ompnames_find_folders folder result)
  set(found "")
  set(waiting "${folder}")
  while(waiting)
    list(POP_FRONT waiting folder)
    _ompnames_name_folder("${folder}" name)
    get_property(targets DIRECTORY ${name} PROPERTY BUILDSYSTEM_TARGETS)
    if(folder IN_LIST found OR "ompnames-settings" IN_LIST targets)
      continue()
    endif()
    list(APPEND found "${folder}")
    get_property(sources DIRECTORY ${name} PROPERTY SUBDIRECTORIES)
    foreach(source IN LISTS sources)
      _ompnames_name_folder("${source}" plain)
      if(NOT plain AND folder STREQUAL CMAKE_CURRENT_BINARY_DIR)
        # It has yet to be read, and gets a call of its own.
        continue()
      elseif(NOT plain)
        message(FATAL_ERROR "ompnames_enable(ALL) can't reach ${source}: give subdirs() a path "
          "without `..`, `.` or a final `/`, or use add_subdirectory()")
      endif()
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

# So we learn when the top folder ends, which CMake 4 doesn't tell.
if(CMAKE_CURRENT_BINARY_DIR STREQUAL CMAKE_BINARY_DIR)
  _ompnames_call_last("")
endif()

# The plugin passes strings and containers to Clang, so both must use one C++
# library. LLVM's package doesn't say which that is, but its symbols do.

include(CheckCXXSymbolExists)

# Gives the flag, if any, that selects the C++ library of `binary`.
function(ompnames_match_cxx_library binary result)
  file(STRINGS "${binary}" found REGEX "NSt3__1[0-9]+basic_string" LIMIT_COUNT 1)
  set(library libstdc++)
  set(macro __GLIBCXX__)
  if(found)
    set(library libc++)
    set(macro _LIBCPP_VERSION)
  endif()
  set(CMAKE_REQUIRED_QUIET ON)
  foreach(flag IN ITEMS "" -stdlib=${library})
    set(CMAKE_REQUIRED_FLAGS "${flag}")
    unset(OMPNAMES_HAS_CXX_LIBRARY CACHE)
    check_cxx_symbol_exists(${macro} cstddef OMPNAMES_HAS_CXX_LIBRARY)
    if(OMPNAMES_HAS_CXX_LIBRARY)
      set(${result} "${flag}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  message(FATAL_ERROR "This Clang was built with ${library}, which ${CMAKE_CXX_COMPILER} can't use. "
    "Set CMAKE_CXX_COMPILER to one that can, such as that Clang's own clang++.")
endfunction()

# `cpack` in the build folder makes ompnames-N_VERSION_ARCH.deb.

set(major ${LLVM_VERSION_MAJOR})
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_PACKAGE_NAME ompnames-${major})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_PACKAGE_DESCRIPTION
  "A plugin for Clang ${major} that gives every OpenMP target region its own name,
and a tool that inspects, verifies and device-links offloading programs.")

# The plugin takes Clang's symbols from the compiler that loads it, which
# dpkg-shlibdeps can't see. clang-tools has the linker wrapper.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(depends "clang-${major} (>= 1:${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}.${LLVM_VERSION_PATCH}~)"
  clang-tools-${major} libomp-${major}-dev)
if(major GREATER_EQUAL 20)
  list(APPEND depends liboffload-${major}-dev)
endif()
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)

# One at a time, as with Debian's libomp-N-dev: each has /usr/bin/ompnames.
foreach(relation IN ITEMS PROVIDES CONFLICTS REPLACES)
  set(CPACK_DEBIAN_PACKAGE_${relation} ompnames)
endforeach()

# The maintainer is whoever builds the package.
if(NOT CPACK_PACKAGE_CONTACT)
  foreach(field IN ITEMS name email)
    execute_process(COMMAND git config user.${field} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
      OUTPUT_VARIABLE git_${field} OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  endforeach()
  if(git_name AND git_email)
    set(CPACK_PACKAGE_CONTACT "${git_name} <${git_email}>")
  endif()
endif()

set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)

# `cpack` in the build folder makes these packages:
#
#   ompnames                 the command and the CMake package, for every Clang
#   ompnames-plugin-N        the plugin; those for different Clangs install side by side
#   ompnames-flang-plugin-N  the plugin for Flang, from version 22

set(major ${LLVM_VERSION_MAJOR})
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL tool plugin)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_TOOL_PACKAGE_NAME ompnames)
set(CPACK_DEBIAN_TOOL_DESCRIPTION
  "The command that inspects, verifies and device-links offloading programs.")

set(CPACK_DEBIAN_PLUGIN_PACKAGE_NAME ompnames-plugin-${major})
set(CPACK_DEBIAN_PLUGIN_DESCRIPTION
  "The plugin for Clang ${major} that gives every OpenMP target region its own name.")
# The plugin takes Clang's symbols from the compiler that loads it, which
# dpkg-shlibdeps can't see. clang-tools has the linker wrapper.
set(depends "clang-${major} (>= 1:${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}.${LLVM_VERSION_PATCH}~)"
  clang-tools-${major} libomp-${major}-dev "ompnames (>= ${PROJECT_VERSION})")
if(major GREATER_EQUAL 20)
  list(APPEND depends liboffload-${major}-dev)
endif()
list(JOIN depends ", " CPACK_DEBIAN_PLUGIN_PACKAGE_DEPENDS)

if(TARGET ompnames-flang-plugin)
  list(APPEND CPACK_COMPONENTS_ALL flang-plugin)
  set(CPACK_DEBIAN_FLANG-PLUGIN_PACKAGE_NAME ompnames-flang-plugin-${major})
  set(CPACK_DEBIAN_FLANG-PLUGIN_DESCRIPTION
    "The plugin for Flang ${major} that gives every OpenMP target region its own name.")
  # Flang links device code with Clang.
  set(CPACK_DEBIAN_FLANG-PLUGIN_PACKAGE_DEPENDS "flang-${major}, ${CPACK_DEBIAN_PLUGIN_PACKAGE_DEPENDS}")
endif()

set(without_docs ${CPACK_COMPONENTS_ALL})
list(REMOVE_ITEM without_docs tool)
foreach(component IN LISTS without_docs)
  string(TOUPPER ${component} key)
  install(FILES LICENSE RENAME copyright COMPONENT ${component} EXCLUDE_FROM_ALL
    DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/${CPACK_DEBIAN_${key}_PACKAGE_NAME}")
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

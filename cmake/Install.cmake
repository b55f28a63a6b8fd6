# The installed tree. The components `plugin` and `flang-plugin` are the files
# that depend on the compiler; `tool` is the rest, and serves every one.

include(CMakePackageConfigHelpers)

install(TARGETS ompnames-plugin
  LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/ompnames" COMPONENT plugin)
if(TARGET ompnames-link-plugin)
  install(TARGETS ompnames-link-plugin
    LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/ompnames" COMPONENT plugin)
endif()
if(TARGET ompnames-flang-plugin)
  install(TARGETS ompnames-flang-plugin
    LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/ompnames" COMPONENT flang-plugin)
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME tool)
if(OMPNAMES_TOOL)
  install(PROGRAMS "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/ompnames" TYPE BIN)
else()
  install(TARGETS ompnames-tool RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}")
endif()
install(PROGRAMS tools/ompnames/gcc/collect2 DESTINATION "${CMAKE_INSTALL_LIBDIR}/ompnames/gcc")
file(RELATIVE_PATH link_to_bin
  "${CMAKE_INSTALL_FULL_LIBDIR}/ompnames/link" "${CMAKE_INSTALL_FULL_BINDIR}")
set(stand_in "${PROJECT_BINARY_DIR}/package/clang-linker-wrapper")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/package")
file(CREATE_LINK "${link_to_bin}/ompnames" "${stand_in}" SYMBOLIC)
install(FILES "${stand_in}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/ompnames/link")

file(RELATIVE_PATH package_to_bin
  "${CMAKE_INSTALL_FULL_LIBDIR}/cmake/ompnames" "${CMAKE_INSTALL_FULL_BINDIR}")
configure_file(cmake/ompnamesConfig.cmake.in package/ompnamesConfig.cmake @ONLY)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/package/ompnamesConfigVersion.cmake"
  COMPATIBILITY SameMajorVersion)
install(FILES
  "${PROJECT_BINARY_DIR}/package/ompnamesConfig.cmake"
  "${PROJECT_BINARY_DIR}/package/ompnamesConfigVersion.cmake"
  cmake/find-runtime.sh
  cmake/ompnamesCompilers.cmake
  cmake/ompnamesDependencies.cmake
  cmake/ompnamesProject.cmake
  cmake/ompnamesFunctions.cmake
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/ompnames")

file(RELATIVE_PATH module_to_prefix "${CMAKE_INSTALL_FULL_DATADIR}/modulefiles/ompnames" "${CMAKE_INSTALL_PREFIX}")
configure_file(packaging/modulefile.in package/modulefile @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/package/modulefile" RENAME ${PROJECT_VERSION}
  DESTINATION "${CMAKE_INSTALL_DATADIR}/modulefiles/ompnames")
install(FILES packaging/ompnames.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES packaging/completion.bash RENAME ompnames
  DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(FILES LICENSE RENAME copyright DESTINATION "${CMAKE_INSTALL_DOCDIR}")
# Beside each other as in the sources, so that the links between them hold.
install(FILES CHANGELOG.md README.md DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(DIRECTORY docs examples DESTINATION "${CMAKE_INSTALL_DOCDIR}")

add_executable(ompnames-unit-tests EXCLUDE_FROM_ALL
  KernelNameTest.cpp
  ManifestTest.cpp)
target_link_libraries(ompnames-unit-tests PRIVATE ompnames-llvm GTest::gtest_main)

target_sources(ompnames-unit-tests PRIVATE
  DlinkTargetTest.cpp ../../tools/ompnames/dlink/Target.cpp)
target_include_directories(ompnames-unit-tests PRIVATE ../../tools/ompnames)

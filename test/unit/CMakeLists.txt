add_executable(ompnames-unit-tests EXCLUDE_FROM_ALL
  KernelNameTest.cpp
  ManifestTest.cpp)
target_link_libraries(ompnames-unit-tests PRIVATE ompnames-llvm GTest::gtest_main)

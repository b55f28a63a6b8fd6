add_executable(ompnames-unit-tests EXCLUDE_FROM_ALL
  DlinkTargetTest.cpp
  GraphHashTest.cpp
  HandoffTest.cpp
  KernelNameTest.cpp
  LayoutCheckTest.cpp
  ManifestTest.cpp
  MatchingTest.cpp
  PathsTest.cpp
  SameCodeTest.cpp
  SchemeTest.cpp
  TransientTest.cpp
  ../../plugin/ir/SameCode.cpp
  ../../tools/ompnames/dlink/Target.cpp)
target_include_directories(ompnames-unit-tests PRIVATE ../../tools/ompnames)
target_link_libraries(ompnames-unit-tests PRIVATE
  ompnames-llvm ompnames-plugin-core GTest::gtest_main)

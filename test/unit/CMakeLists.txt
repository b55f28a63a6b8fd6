add_executable(ompnames-unit-tests EXCLUDE_FROM_ALL
  FlangNamesTest.cpp
  GraphHashTest.cpp
  HandoffTest.cpp
  KernelNameTest.cpp
  LayoutCheckTest.cpp
  MakeRuleTest.cpp
  ManifestTest.cpp
  MatchingTest.cpp
  PathsTest.cpp
  SameCodeTest.cpp
  SchemeTest.cpp
  TransientTest.cpp)
llvm_map_components_to_libnames(llvm_libraries AsmParser Core Support)
target_link_libraries(ompnames-unit-tests PRIVATE
  ompnames-plugin-core ${llvm_libraries} GTest::gtest_main)
ompnames_unity(ompnames-unit-tests)

add_executable(ompnames-tool-tests EXCLUDE_FROM_ALL
  tool/AArch64Test.cpp
  tool/ArchiveTest.cpp
  tool/BitcodeTest.cpp
  tool/CatalogTest.cpp
  tool/ContainersTest.cpp
  tool/ElfFileTest.cpp
  tool/ImageChoiceTest.cpp
  tool/IsolationTest.cpp
  tool/ReportTest.cpp
  tool/TablesTest.cpp
  tool/TargetTest.cpp
  tool/X86Test.cpp)
llvm_map_components_to_libnames(llvm_libraries AsmParser BitWriter MCDisassembler
  X86Desc X86Disassembler X86Info)
target_link_libraries(ompnames-tool-tests PRIVATE
  ompnames-dlink ompnames-report ${llvm_libraries} GTest::gtest_main)
ompnames_unity(ompnames-tool-tests)

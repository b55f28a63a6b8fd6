# The readers and the checks: all that meets untrusted files. It is a library so
# that the unit tests and the fuzzer can link it.
add_library(ompnames-inspect STATIC
  ../read/AArch64.cpp
  ../read/AddressSpace.cpp
  ../read/Bitcode.cpp
  ../read/ClangTables.cpp
  ../read/Constructors.cpp
  ../read/Containers.cpp
  ../read/DeviceImage.cpp
  ../read/ElfFile.cpp
  ../read/GccTables.cpp
  ../read/HostFile.cpp
  ../read/Tables.cpp
  ../read/X86.cpp
  ../read/X86Decoder.cpp
  BitcodeFingerprint.cpp
  Catalog.cpp
  CheckCollisions.cpp
  CheckEntries.cpp
  CheckRegistration.cpp
  CheckTarget.cpp
  Checks.cpp
  ElfFingerprint.cpp
  Fingerprint.cpp
  Isolation.cpp
  Mangling.cpp)
llvm_map_components_to_libnames(ir_libraries BitReader Core)
target_include_directories(ompnames-inspect PUBLIC ..)
target_link_libraries(ompnames-inspect PUBLIC ompnames-llvm PRIVATE ${ir_libraries})
ompnames_unity_by_folder(ompnames-inspect)

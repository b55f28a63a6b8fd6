# Every build can compile the entry point, so that it can't rot. Linking it
# takes OMPNAMES_FUZZ, which scripts/fuzz sets.
add_library(ompnames-fuzz-entry OBJECT EXCLUDE_FROM_ALL ReadersFuzzer.cpp)
target_link_libraries(ompnames-fuzz-entry PUBLIC ompnames-dlink)

if(OMPNAMES_FUZZ)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
  target_compile_options(ompnames-settings INTERFACE ${sanitizers} -fsanitize=fuzzer-no-link)
  target_link_options(ompnames-settings INTERFACE ${sanitizers})
  add_executable(ompnames-fuzzer)
  target_link_libraries(ompnames-fuzzer PRIVATE ompnames-fuzz-entry)
  target_link_options(ompnames-fuzzer PRIVATE -fsanitize=fuzzer)
endif()

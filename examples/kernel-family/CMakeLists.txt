add_executable(kernel-family main.cpp)
target_link_libraries(kernel-family PRIVATE offload ompnames::plugin)
ompnames_verify(kernel-family REQUIRE_PLUGIN EXPECT ${OFFLOAD_TARGET})
add_test(NAME kernel-family COMMAND kernel-family)

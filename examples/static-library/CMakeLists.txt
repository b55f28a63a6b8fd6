add_library(sum STATIC sum.cpp)
target_link_libraries(sum PRIVATE offload)
ompnames_add_device_link(sum)

# The C compiler, which knows nothing of offloading, compiles and links this.
add_executable(static-library main.c)
set_target_properties(static-library PROPERTIES LINKER_LANGUAGE C)
target_link_libraries(static-library PRIVATE sum)
ompnames_verify(static-library EXPECT ${OFFLOAD_TARGET})
add_test(NAME static-library COMMAND static-library)

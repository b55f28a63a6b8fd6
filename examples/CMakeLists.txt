cmake_minimum_required(VERSION 3.20)
project(ompnames-examples LANGUAGES C CXX)

set(OMPNAMES_GIT_URL "" CACHE STRING "Build ompnames from this repository, not an installed one")
if(OMPNAMES_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(ompnames GIT_REPOSITORY "${OMPNAMES_GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(ompnames)
else()
  find_package(ompnames REQUIRED)
endif()

# The default offloads to the host's own processor, which needs no GPU.
set(OFFLOAD_TARGET x86_64-pc-linux-gnu CACHE STRING "The device's triple")
add_library(offload INTERFACE)
target_compile_options(offload INTERFACE -fopenmp -fopenmp-targets=${OFFLOAD_TARGET})
target_link_options(offload INTERFACE
  "$<$<LINK_LANGUAGE:CXX>:-fopenmp;-fopenmp-targets=${OFFLOAD_TARGET}>")

enable_testing()
add_subdirectory(kernel-family)
add_subdirectory(static-library)
add_subdirectory(two-precisions)

cmake_minimum_required(VERSION 3.20)
project(app C)
string(APPEND CMAKE_C_FLAGS " -Werror -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu")
add_executable(app main.c)

if(NOT WITHOUT_PACKAGE)
  find_package(ompnames REQUIRED)
  target_link_libraries(app PRIVATE ompnames::plugin)
endif()

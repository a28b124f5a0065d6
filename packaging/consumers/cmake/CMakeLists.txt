# A project with no C++ in it, which asks for a version.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C)

find_package(plumbray ${VERSION} REQUIRED)
add_executable(consumer ../main.c)
target_link_libraries(consumer PRIVATE plumbray::plumbray)

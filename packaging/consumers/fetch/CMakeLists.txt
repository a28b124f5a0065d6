# SOURCE is either `URL;archive` or `GIT_REPOSITORY;url;GIT_TAG;commit`.
cmake_minimum_required(VERSION 3.24)
project(consumer LANGUAGES CXX)
# The package must raise this itself, as it has to for MSVC's default.
set(CMAKE_CXX_STANDARD 14)

include(FetchContent)
FetchContent_Declare(plumbray ${SOURCE})
FetchContent_MakeAvailable(plumbray)

add_executable(consumer ../main.cpp)
target_link_libraries(consumer PRIVATE plumbray::plumbray)

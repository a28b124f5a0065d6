cmake_minimum_required(VERSION 3.21)
project(headroom LANGUAGES CXX)

find_package(plumbray REQUIRED)

add_library(headroom MODULE plugin.cpp)
target_link_libraries(headroom PRIVATE plumbray::plumbray)
set_target_properties(headroom PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
# GCC marks some of the standard library's variables as unique, which stops a module from unloading.
target_compile_options(headroom PRIVATE $<$<AND:$<CXX_COMPILER_ID:GNU>,$<PLATFORM_ID:Linux>>:-fno-gnu-unique>)

# A plugin ships with the library beside it.
add_custom_command(TARGET headroom POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different "$<TARGET_FILE:plumbray::plumbray>" "$<TARGET_FILE_DIR:headroom>")
set_target_properties(headroom PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")

add_executable(host host.cpp)
target_compile_features(host PRIVATE cxx_std_17)
target_link_libraries(host PRIVATE ${CMAKE_DL_LIBS})

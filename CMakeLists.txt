# Builds plumbray::plumbray from source, for FetchContent and add_subdirectory. This needs Rust; the
# prebuilt archives do not. See docs/install.md.
cmake_minimum_required(VERSION 3.21)
project(plumbray LANGUAGES NONE)

if(CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "Plumbray builds from source for this machine only; use a prebuilt archive to cross-compile")
endif()
find_program(PLUMBRAY_CARGO cargo REQUIRED DOC "Rust's build tool")

include(packaging/plumbray-target.cmake)
set(built "${CMAKE_CURRENT_BINARY_DIR}/cargo/release")
if(WIN32)
  set(library "${built}/plumbray.dll")
  set(import_library "${built}/plumbray.dll.lib")
  set(rustc_flags -Ctarget-feature=+crt-static)
else()
  set(library "${built}/libplumbray${CMAKE_SHARED_LIBRARY_SUFFIX}")
  set(import_library "")
  set(rustc_flags "")
endif()
plumbray_import_target("${CMAKE_CURRENT_SOURCE_DIR}/include" "${library}" "${import_library}")

# Optimised in every configuration: an unoptimised build is too slow to debug a real model with.
add_custom_target(plumbray_cargo
  COMMAND "${PLUMBRAY_CARGO}" rustc --release --locked --package plumbray --lib --crate-type cdylib
          --target-dir "${CMAKE_CURRENT_BINARY_DIR}/cargo" -- ${rustc_flags}
  BYPRODUCTS "${library}" ${import_library}
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)
add_dependencies(plumbray::plumbray plumbray_cargo)

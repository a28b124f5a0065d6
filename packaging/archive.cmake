# Run by `cargo xtask dist`. Adds headers, licences and build-system files to STAGE, a folder that holds the
# built LIBRARY (a path inside it) of this VERSION, and packs it as ARCHIVE.
cmake_minimum_required(VERSION 3.21)
include(CMakePackageConfigHelpers)

set(here "${CMAKE_CURRENT_LIST_DIR}")
file(COPY "${here}/../include" "${here}/../LICENSE-APACHE" "${here}/../LICENSE-MIT" DESTINATION "${STAGE}")
file(COPY "${here}/../docs" DESTINATION "${STAGE}")
file(COPY "${here}/../examples/plugin" DESTINATION "${STAGE}/examples")

if(LIBRARY MATCHES "dll$")
  set(import_library "\${_plumbray_root}/lib/plumbray.lib")
  set(tar_arguments cf "${ARCHIVE}" --format=zip)
else()
  configure_file("${here}/plumbray.pc.in" "${STAGE}/lib/pkgconfig/plumbray.pc" @ONLY)
  set(tar_arguments czf "${ARCHIVE}" --format=gnutar)
endif()

set(package "${STAGE}/lib/cmake/plumbray")
file(COPY "${here}/plumbray-target.cmake" DESTINATION "${package}")
configure_file("${here}/plumbray-config.cmake.in" "${package}/plumbray-config.cmake" @ONLY)
set(CMAKE_SIZEOF_VOID_P 8)
write_basic_package_version_file("${package}/plumbray-config-version.cmake"
  VERSION "${VERSION}" COMPATIBILITY SameMinorVersion)
# So that FetchContent can take the archive by its URL.
file(WRITE "${STAGE}/CMakeLists.txt" "include(\"\${CMAKE_CURRENT_LIST_DIR}/lib/cmake/plumbray/plumbray-config.cmake\")\n")

cmake_path(GET STAGE PARENT_PATH parent)
cmake_path(GET STAGE FILENAME folder)
execute_process(COMMAND "${CMAKE_COMMAND}" -E tar ${tar_arguments} "${folder}"
  WORKING_DIRECTORY "${parent}" COMMAND_ERROR_IS_FATAL ANY)

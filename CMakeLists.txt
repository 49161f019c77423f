cmake_minimum_required(VERSION 3.25)
project(tfpasses VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "TensorFlow's MLIR graph rewrites as a C library")

option(TFPASSES_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TFPASSES_INSTALL "Build and install the shared library and the plugin too" ${PROJECT_IS_TOP_LEVEL})
option(TFPASSES_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TFPASSES_WERROR "Treat warnings as errors" OFF)
set(TFPASSES_UPSTREAM_DIR "" CACHE PATH
  "tensorflow/compiler/mlir of a TensorFlow checkout, to run TensorFlow's own tests too")

# -O3 builds more slowly and runs no faster.
foreach(language C CXX)
  string(REPLACE -O3 -O2 CMAKE_${language}_FLAGS_RELEASE "${CMAKE_${language}_FLAGS_RELEASE}")
endforeach()
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(CheckPIESupported)
check_pie_supported()
include(GNUInstallDirs)
include(cmake/Mlir.cmake)
include(cmake/Formats.cmake)
include(cmake/Rows.cmake)
include(cmake/Compile.cmake)

add_subdirectory(lib)
add_subdirectory(tools)
if(TFPASSES_INSTALL)
  include(cmake/Install.cmake)
endif()
if(TFPASSES_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()

# A stand-alone project in plain C that embeds tfpasses:
#   cmake -S examples/embed -B embed-build -DCMAKE_PREFIX_PATH=<where tfpasses is installed>
cmake_minimum_required(VERSION 3.25)
project(embed LANGUAGES C)

set(EMBED_LIBRARY shared CACHE STRING "shared, or static to use the installed MLIR")
set(EMBED_GIT_URL "" CACHE STRING "Build tfpasses from this repository instead of finding it")

if(EMBED_GIT_URL)
  enable_language(CXX)
  include(FetchContent)
  FetchContent_Declare(tfpasses GIT_REPOSITORY ${EMBED_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(tfpasses)
else()
  find_package(tfpasses REQUIRED COMPONENTS ${EMBED_LIBRARY})
endif()

foreach(program embed rewrite)
  add_executable(${program} ${program}.c)
  target_link_libraries(${program} PRIVATE tfpasses::${EMBED_LIBRARY})
endforeach()

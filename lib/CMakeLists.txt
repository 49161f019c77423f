file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.c ${PROJECT_SOURCE_DIR}/passes/*.c)
list(FILTER sources EXCLUDE REGEX "/bridge/(driver|nesting|plugin|program|uniquer|wrapped)\\.cpp$")
add_library(tfpasses_objects OBJECT ${sources} ${TFPASSES_SCHEMA_SOURCES})
tfpasses_compile(tfpasses_objects)
set_source_files_properties(${TFPASSES_SCHEMA_SOURCES} PROPERTIES COMPILE_OPTIONS -w)

function(tfpasses_add_library kind)
  string(TOUPPER ${kind} type)
  add_library(tfpasses_${kind} ${type})
  add_library(tfpasses::${kind} ALIAS tfpasses_${kind})
  set_target_properties(tfpasses_${kind} PROPERTIES
    OUTPUT_NAME tfpasses EXPORT_NAME ${kind} LINKER_LANGUAGE CXX)
  target_include_directories(tfpasses_${kind} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_include_directories(tfpasses_${kind} SYSTEM INTERFACE "$<BUILD_INTERFACE:${MLIR_INCLUDE_DIRS}>")
endfunction()

# The static library uses the host's MLIR.
tfpasses_add_library(static)
target_sources(tfpasses_static PRIVATE $<TARGET_OBJECTS:tfpasses_objects>)
target_link_libraries(tfpasses_static PUBLIC
  ${TFPASSES_MLIR_LIBS} ${TFPASSES_FORMAT_LIBS} Threads::Threads m stdc++)

# The shared library carries its own, and exports MLIR's C API beside ours and nothing else.
tfpasses_add_library(shared)
set(capi_archives)
foreach(target IN LISTS TFPASSES_MLIR_CAPI_LIBS)
  get_target_property(archive ${target} LOCATION)
  list(APPEND capi_archives ${archive})
endforeach()
target_link_libraries(tfpasses_shared PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,${capi_archives}>")
tfpasses_link_with_own_mlir(tfpasses_shared ${capi_archives})
set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
# Its own calls of that API must not reach another MLIR in the process.
target_link_options(tfpasses_shared PRIVATE
  LINKER:--version-script=${exports} LINKER:--no-undefined LINKER:-Bsymbolic-functions)
set_target_properties(tfpasses_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${exports})
if(NOT TFPASSES_INSTALL)
  set_target_properties(tfpasses_shared PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

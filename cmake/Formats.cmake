# What the file formats need: protobuf-c, with the C that it generates from our schema, Snappy, and
# the headers of FlatBuffers. The first two are linked as archives, so that their symbols stay
# hidden from a host that has its own.
find_program(TFPASSES_PROTOC protoc-c)
find_library(TFPASSES_PROTOBUF_C libprotobuf-c.a)
find_library(TFPASSES_SNAPPY libsnappy.a)
find_path(TFPASSES_PROTOBUF_C_HEADERS protobuf-c/protobuf-c.h)
find_path(TFPASSES_SNAPPY_HEADERS snappy-c.h)
find_path(TFPASSES_FLATBUFFERS_HEADERS flatbuffers/flatbuffers.h)
if(NOT TFPASSES_PROTOC OR NOT TFPASSES_PROTOBUF_C OR NOT TFPASSES_SNAPPY OR NOT TFPASSES_FLATBUFFERS_HEADERS)
  message(FATAL_ERROR
    "tfpasses needs protoc-c, the static libraries of protobuf-c and Snappy, and FlatBuffers 2 "
    "(on Debian: protobuf-c-compiler, libprotobuf-c-dev, libsnappy-dev and libflatbuffers-dev).")
endif()
set(TFPASSES_FORMAT_LIBS ${TFPASSES_PROTOBUF_C} ${TFPASSES_SNAPPY})

# Generated while configuring, since the linter needs the header and runs without a build.
set(TFPASSES_SCHEMA_DIR ${PROJECT_BINARY_DIR}/schema)
set(TFPASSES_SCHEMA_SOURCES)
foreach(name tensorflow tpu)
  set(schema ${PROJECT_SOURCE_DIR}/lib/format/proto/${name}.proto)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${schema})
  list(APPEND TFPASSES_SCHEMA_SOURCES ${TFPASSES_SCHEMA_DIR}/${name}.pb-c.c)
  if(${schema} IS_NEWER_THAN ${TFPASSES_SCHEMA_DIR}/${name}.pb-c.c)
    file(MAKE_DIRECTORY ${TFPASSES_SCHEMA_DIR})
    execute_process(COMMAND ${TFPASSES_PROTOC} --c_out=${TFPASSES_SCHEMA_DIR} ${name}.proto
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/lib/format/proto COMMAND_ERROR_IS_FATAL ANY)
  endif()
endforeach()

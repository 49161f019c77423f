# Names are generated while configuring, since the linter needs them and runs without a build.
file(GLOB rows CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lib/dialect/*/*ops*.c)
list(APPEND rows ${PROJECT_SOURCE_DIR}/lib/dialect/hlo/attrs.c) # For the keys of its structs.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${rows})
set(TFPASSES_NAMES_DIR ${PROJECT_BINARY_DIR}/names)
block()
  set(OUTPUT ${TFPASSES_NAMES_DIR}/op_names.h)
  set(ROWS ${rows})
  set(DECLARATIONS ${PROJECT_SOURCE_DIR}/lib/format/graphdef/registry.gen.c)
  include(${CMAKE_CURRENT_LIST_DIR}/Names.cmake)
endblock()

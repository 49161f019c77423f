file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.c ${PROJECT_SOURCE_DIR}/passes/*.c)
list(FILTER sources EXCLUDE REGEX "/bridge/(driver|plugin)[^/]*$")
add_library(tfpasses_objects OBJECT ${sources})
tfpasses_compile(tfpasses_objects)

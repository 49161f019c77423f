# Runs TensorFlow's own tests, unchanged, with our drivers under the names of TensorFlow's.
# The files are linked into the build, so that lit meets none of TensorFlow's configuration.
set(suite ${CMAKE_CURRENT_BINARY_DIR}/suite)
file(REMOVE_RECURSE ${suite})
file(MAKE_DIRECTORY ${suite}/bin)
foreach(driver tf-opt tf-tfrt-opt tf-quant-opt litert-opt stablehlo-quant-opt)
  file(CREATE_LINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/tfc-opt ${suite}/bin/${driver} SYMBOLIC)
endforeach()
foreach(driver tf-mlir-translate flatbuffer_translate)
  file(CREATE_LINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/tfc-translate ${suite}/bin/${driver} SYMBOLIC)
endforeach()
# The tests of .tflite files also call flatbuffer_to_string and json_to_flatbuffer.
find_path(TFPASSES_UPSTREAM_LITE_TOOLS flatbuffer_to_string REQUIRED
  HINTS ${TFPASSES_UPSTREAM_DIR}/../lite/bin)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS files.txt)
file(STRINGS files.txt files)
foreach(file IN LISTS files)
  if(NOT EXISTS ${TFPASSES_UPSTREAM_DIR}/${file})
    message(FATAL_ERROR "${TFPASSES_UPSTREAM_DIR} lacks ${file}: TFPASSES_UPSTREAM_DIR should be "
      "the folder tensorflow/compiler/mlir of TensorFlow 2.21")
  endif()
  cmake_path(GET file PARENT_PATH folder)
  file(MAKE_DIRECTORY ${suite}/${folder})
  file(CREATE_LINK ${TFPASSES_UPSTREAM_DIR}/${file} ${suite}/${file} SYMBOLIC)
endforeach()

configure_file(lit.cfg.py.in ${suite}/lit.cfg.py @ONLY)
add_test(NAME upstream COMMAND ${lit} ${suite})

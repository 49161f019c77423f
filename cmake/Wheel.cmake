# Gathers in wheel/ the binaries that setup.py adds to the Python package.
set(folder ${PROJECT_BINARY_DIR}/wheel)
set(allocator)
if(TFPASSES_MIMALLOC)
  # Under the name that the drivers ask for: libmimalloc.so.2 for the file libmimalloc.so.2.0.
  file(REAL_PATH ${TFPASSES_MIMALLOC} file)
  if(file MATCHES "libmimalloc\\.so\\.[0-9]+")
    set(allocator COMMAND ${CMAKE_COMMAND} -E copy ${file} ${folder}/${CMAKE_MATCH_0})
  endif()
endif()
add_custom_target(tfpasses_wheel_files
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
  COMMAND ${CMAKE_STRIP} $<TARGET_FILE:tfpasses_shared> -o ${folder}/libtfpasses.so
  COMMAND ${CMAKE_STRIP} $<TARGET_FILE:tfc-opt> -o ${folder}/tfc-opt
  COMMAND ${CMAKE_STRIP} $<TARGET_FILE:tfc-translate> -o ${folder}/tfc-translate
  ${allocator}
  VERBATIM)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(TFPASSES_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

# test/<folder>/<name>.c becomes the program test-<name>, which lit runs from the RUN line in it.
file(GLOB programs CONFIGURE_DEPENDS */*.c)
foreach(source IN LISTS programs)
  cmake_path(GET source STEM name)
  tfpasses_add_program(test-${name} ${source})
endforeach()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${TFPASSES_LIT} -sv --no-progress-bar ${CMAKE_CURRENT_BINARY_DIR})

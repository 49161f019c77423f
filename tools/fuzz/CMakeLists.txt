# <name>.c becomes the libFuzzer program fuzz-<name>. The script `run` seeds and starts one.
add_custom_target(fuzzers)
foreach(name device_name einsum_equation pipeline syntax)
  tfpasses_add_program(fuzz-${name} ${name}.c)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz-${name})
endforeach()
target_sources(fuzz-syntax PRIVATE ../common/text_check.c)

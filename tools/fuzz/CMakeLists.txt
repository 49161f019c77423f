# <name>.c becomes the libFuzzer program fuzz-<name>. The script `run` seeds and starts one.
# The script makes some seeds with tfc-opt.
add_custom_target(fuzzers)
add_dependencies(fuzzers tfc-opt)
foreach(name artifact binary_proto checkpoint device_name einsum_equation lite pipeline syntax
    text_proto)
  tfpasses_add_program(fuzz-${name} ${name}.c)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz-${name})
endforeach()
target_sources(fuzz-syntax PRIVATE ../common/text_check.c)
target_link_libraries(fuzz-syntax PRIVATE tfpasses_wrapped)

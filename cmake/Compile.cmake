option(TFPASSES_FUZZ "Build the libFuzzer targets, and all code with the coverage they need" OFF)

# How all of our code is compiled. The C is gnu11: it needs __typeof__ and enums of 64 bits.
function(tfpasses_compile target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_EXTENSIONS ON CXX_STANDARD 17 CXX_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/lib)
  target_include_directories(${target} SYSTEM PRIVATE ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS}
    ${TFPASSES_NAMES_DIR} ${TFPASSES_SCHEMA_DIR} ${TFPASSES_PROTOBUF_C_HEADERS} ${TFPASSES_SNAPPY_HEADERS}
    ${TFPASSES_FLATBUFFERS_HEADERS})
  # Models are folders of files, which C itself has no calls for.
  target_compile_definitions(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)
  # Tables and descriptors leave out the fields that are zero.
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${TFPASSES_WERROR}>:-Werror>
    -ffunction-sections -fdata-sections -ffp-contract=off
    $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes -Wvla>
    $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>>)
  if(TFPASSES_SANITIZE)
    # The bridge goes without AddressSanitizer: with it, MLIR's headers would poison memory that
    # MLIR's libraries, built without it, go on to use. Leaks are found in both.
    target_compile_options(${target} PRIVATE -g -fno-omit-frame-pointer -fno-sanitize-recover=all
      $<$<COMPILE_LANGUAGE:C>:-fsanitize=address,undefined,float-cast-overflow>
      $<$<COMPILE_LANGUAGE:CXX>:-fsanitize=undefined -fno-sanitize=vptr>)
    target_compile_definitions(${target} PRIVATE TFC_POISON_ARENA)
    target_link_options(${target} PRIVATE -fsanitize=address,undefined)
  endif()
  if(TFPASSES_FUZZ)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
  endif()
  # MLIR's headers have to be compiled as its libraries were.
  if(TFPASSES_CLANG_TRAIT_NAME)
    target_compile_definitions(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:TFPASSES_CLANG_BUILT_MLIR>)
  endif()
  if(NOT LLVM_ENABLE_ASSERTIONS)
    target_compile_definitions(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:NDEBUG>)
  endif()
endfunction()

# A program that holds the whole library and its own copy of MLIR.
function(tfpasses_add_program target)
  add_executable(${target} ${ARGN})
  tfpasses_compile(${target})
  tfpasses_link_with_own_mlir(${target})
endfunction()

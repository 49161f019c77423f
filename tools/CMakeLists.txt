set(bridge ${PROJECT_SOURCE_DIR}/lib/bridge)

# MLIR allocates many small objects, and mimalloc keeps them close together. The library leaves
# the choice of allocator to its host. Huge pages stay off: they take a fifth more memory, and
# on a virtual machine clearing them can cost more than the faults that they spare.
find_library(TFPASSES_MIMALLOC mimalloc DOC "The allocator of the drivers; OFF for the C library's")

# Loading the C++ runtime, and reading unpacked relocations, would take much of a short run.
set(quick_start -static-libstdc++ -static-libgcc -Wl,-z,pack-relative-relocs)
include(CheckLinkerFlag)
check_linker_flag(CXX "${quick_start};-Wl,--fatal-warnings" TFPASSES_CAN_START_QUICKLY)

option(TFPASSES_OWN_UNIQUER "Replace MLIR's tables of types and attributes in the drivers" ON)

add_library(tfpasses_driver_objects OBJECT
  common/old_syntax.c common/progress.c common/report.c common/text_check.c ${bridge}/program.cpp
  $<$<BOOL:${TFPASSES_OWN_UNIQUER}>:${bridge}/uniquer.cpp>)
tfpasses_compile(tfpasses_driver_objects)

# A program that links this sends its calls of these functions of MLIR and LLVM to wrapped.cpp.
add_library(tfpasses_wrapped OBJECT ${bridge}/wrapped.cpp)
tfpasses_compile(tfpasses_wrapped)
function(tfpasses_wrap name symbol)
  target_compile_definitions(tfpasses_wrapped PRIVATE TFPASSES_${name}="${symbol}")
  target_link_options(tfpasses_wrapped INTERFACE LINKER:--wrap=${symbol})
endfunction()
tfpasses_wrap(VERIFY _ZN4mlir6verifyEPNS_9OperationEb)
tfpasses_wrap(ESCAPE _ZN4llvm18printEscapedStringENS_9StringRefERNS_11raw_ostreamE)
tfpasses_wrap(READ_FLOAT _ZN4llvm7APFloatC1ERKNS_12fltSemanticsENS_9StringRefE)
tfpasses_wrap(IS_SPLAT _ZNK4mlir17DenseElementsAttr7isSplatEv)

function(tfpasses_add_driver target)
  file(GLOB sources CONFIGURE_DEPENDS ${target}/*.c)
  tfpasses_add_program(${target} ${sources} $<TARGET_OBJECTS:tfpasses_driver_objects> ${ARGN})
  target_include_directories(${target} PRIVATE .)
  target_compile_definitions(${target} PRIVATE TFPASSES_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${target} PRIVATE tfpasses_wrapped)
  if(TFPASSES_MIMALLOC AND NOT TFPASSES_SANITIZE)
    target_link_libraries(${target} PRIVATE ${TFPASSES_MIMALLOC})
    target_compile_definitions(${target} PRIVATE TFPASSES_HAS_MIMALLOC)
    # A wheel has it beside the drivers.
    set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $ORIGIN)
  endif()
  if(TFPASSES_CAN_START_QUICKLY AND NOT TFPASSES_SANITIZE)
    target_link_options(${target} PRIVATE ${quick_start})
  endif()
endfunction()

tfpasses_add_driver(tfc-opt ${bridge}/driver.cpp ${bridge}/nesting.cpp)
tfpasses_add_driver(tfc-translate)

if(TFPASSES_BUILD_TESTS)
  tfpasses_add_program(tfc-reference reference/main.c)
endif()

if(TFPASSES_FUZZ)
  add_subdirectory(fuzz)
endif()

# The plugin shares libMLIR with mlir-opt. That library has no C API, so the plugin brings one.
if(TFPASSES_INSTALL AND TARGET MLIR)
  add_library(tfpasses_plugin MODULE ${bridge}/plugin.cpp $<TARGET_OBJECTS:tfpasses_objects>)
  tfpasses_compile(tfpasses_plugin)
  target_compile_definitions(tfpasses_plugin PRIVATE TFPASSES_VERSION="${PROJECT_VERSION}")
  foreach(target IN LISTS TFPASSES_MLIR_CAPI_LIBS)
    target_link_libraries(tfpasses_plugin PRIVATE $<TARGET_FILE:${target}>)
  endforeach()
  target_link_libraries(tfpasses_plugin PRIVATE
    $<TARGET_FILE:MLIR> LLVM ${TFPASSES_FORMAT_LIBS} Threads::Threads m)
  target_link_options(tfpasses_plugin PRIVATE
    LINKER:--no-undefined "LINKER:--exclude-libs=libprotobuf-c.a:libsnappy.a")
  set_target_properties(tfpasses_plugin PROPERTIES PREFIX "" OUTPUT_NAME tfpasses-plugin)
endif()

# Finds MLIR 22 and lists what we link of it.
find_package(MLIR CONFIG QUIET HINTS /usr/lib/llvm-22)
if(NOT MLIR_FOUND OR NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR
    "tfpasses needs MLIR 22 with its static libraries (on Debian: libmlir-22-dev and llvm-22-dev). "
    "To use another installation, configure with -DMLIR_DIR=<prefix>/lib/cmake/mlir.")
endif()
find_package(Threads REQUIRED)

set(TFPASSES_MLIR_LIBS
  MLIRCAPIIR MLIRCAPIQuant MLIRCAPITransforms MLIRArithDialect MLIRControlFlowDialect MLIRFuncDialect
  MLIRFuncInlinerExtension MLIRQuantDialect MLIRTransforms)

# Sets `output` to the link line for the given MLIR targets with LLVM linked statically. Debian's
# targets depend on the shared libLLVM, whose loading takes longer than most runs of tfc-opt.
function(tfpasses_static_mlir output)
  set(pending ${ARGN})
  set(seen)
  set(archives)
  while(pending)
    list(POP_FRONT pending target)
    if(target IN_LIST seen OR NOT target MATCHES "^MLIR" OR NOT TARGET ${target})
      continue()
    endif()
    list(APPEND seen ${target})
    get_target_property(type ${target} TYPE)
    if(type STREQUAL STATIC_LIBRARY)
      list(APPEND archives $<TARGET_FILE:${target}>)
    endif()
    get_target_property(dependencies ${target} INTERFACE_LINK_LIBRARIES)
    string(REGEX MATCHALL "MLIR[A-Za-z0-9]*" dependencies "${dependencies}")
    list(APPEND pending ${dependencies})
  endwhile()
  list(JOIN archives "," archives)
  set(${output} "$<LINK_GROUP:RESCAN,${archives}>" LLVMRemarks LLVMSupport Threads::Threads m
    PARENT_SCOPE)
endfunction()

# Finds MLIR 22 and lists what we link of it.
find_package(MLIR CONFIG QUIET HINTS /usr/lib/llvm-22)
if(NOT MLIR_FOUND OR NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR
    "tfpasses needs MLIR 22 with its static libraries (on Debian: libmlir-22-dev and llvm-22-dev). "
    "To use another installation, configure with -DMLIR_DIR=<prefix>/lib/cmake/mlir.")
endif()
find_package(Threads REQUIRED)

set(TFPASSES_MLIR_CAPI_LIBS
  MLIRCAPIIR MLIRCAPIArith MLIRCAPIControlFlow MLIRCAPIFunc MLIRCAPIQuant MLIRCAPITransforms)
set(TFPASSES_MLIR_LIBS ${TFPASSES_MLIR_CAPI_LIBS} MLIRFuncInlinerExtension MLIRTransforms
  MLIRSCFDialect MLIRShapeDialect MLIRTensorDialect)

# See lib/bridge/shims/trait_ids.hpp.
get_target_property(core_archive MLIRIR LOCATION)
file(STRINGS ${core_archive} TFPASSES_CLANG_TRAIT_NAME REGEX "IsTerminator<Empty>" LIMIT_COUNT 1)

# Sets `output` to the files of the given MLIR targets and of all that they depend on. Linking
# these rather than the targets avoids the shared libLLVM that Debian's targets bring, whose
# loading takes longer than most runs of tfc-opt.
function(tfpasses_mlir_archives output)
  set(pending ${ARGN})
  set(seen)
  set(archives)
  while(pending)
    list(POP_FRONT pending target)
    if(target IN_LIST seen OR NOT TARGET ${target})
      continue()
    endif()
    list(APPEND seen ${target})
    get_target_property(type ${target} TYPE)
    if(type STREQUAL STATIC_LIBRARY)
      get_target_property(archive ${target} LOCATION)
      list(APPEND archives ${archive})
    endif()
    get_target_property(dependencies ${target} INTERFACE_LINK_LIBRARIES)
    string(REGEX MATCHALL "MLIR[A-Za-z0-9]*" dependencies "${dependencies}")
    list(APPEND pending ${dependencies})
  endwhile()
  set(${output} ${archives} PARENT_SCOPE)
endfunction()

# Links the objects of the library into `target` with a copy of MLIR and LLVM of its own.
# Further arguments are archives that the caller links itself.
function(tfpasses_link_with_own_mlir target)
  tfpasses_mlir_archives(archives ${TFPASSES_MLIR_LIBS} MLIROptLib)
  list(REMOVE_ITEM archives ${ARGN} "")
  target_link_libraries(${target} PRIVATE
    "$<LINK_GROUP:RESCAN,${archives}>" LLVMRemarks LLVMSupport ${TFPASSES_FORMAT_LIBS}
    Threads::Threads m)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:tfpasses_objects>)
  target_link_options(${target} PRIVATE LINKER:--gc-sections LINKER:--as-needed)
endfunction()

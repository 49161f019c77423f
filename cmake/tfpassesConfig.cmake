# tfpasses::shared and tfpasses::tfc-opt need nothing else. tfpasses::static, which uses the host's
# MLIR 22, is the component `static`.
include(${CMAKE_CURRENT_LIST_DIR}/tfpassesTargets.cmake)

if("static" IN_LIST tfpasses_FIND_COMPONENTS)
  include(CMakeFindDependencyMacro)
  enable_language(C CXX)
  find_dependency(Threads)
  if(NOT TARGET MLIRIR)
    find_dependency(MLIR CONFIG HINTS /usr/lib/llvm-22)
  endif()
  include(${CMAKE_CURRENT_LIST_DIR}/tfpassesStaticTargets.cmake)
  target_include_directories(tfpasses::static SYSTEM INTERFACE ${MLIR_INCLUDE_DIRS})
endif()

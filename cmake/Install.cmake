# cmake --install, the CMake package, the pkg-config file and CPack.
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tfpasses)

# Users of the shared library need the headers of the C API that it exports, and no other part
# of MLIR. They go in a folder of their own, where they cannot shadow an installed MLIR.
set(capi_dir ${CMAKE_INSTALL_INCLUDEDIR}/tfpasses/mlir)
find_path(TFPASSES_MLIR_HEADERS mlir-c/IR.h PATHS ${MLIR_INCLUDE_DIRS} NO_DEFAULT_PATH REQUIRED)
foreach(header
    mlir-c/AffineExpr.h mlir-c/AffineMap.h mlir-c/BuiltinAttributes.h mlir-c/BuiltinTypes.h
    mlir-c/Diagnostics.h mlir-c/IR.h mlir-c/IntegerSet.h mlir-c/Pass.h mlir-c/Rewrite.h
    mlir-c/Support.h mlir-c/Transforms.h mlir-c/Dialect/Arith.h mlir-c/Dialect/ControlFlow.h
    mlir-c/Dialect/Func.h mlir-c/Dialect/Quant.h mlir/Config/mlir-config.h
    mlir/Transforms/Transforms.capi.h.inc)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${TFPASSES_MLIR_HEADERS}/${header} DESTINATION ${capi_dir}/${folder})
endforeach()
target_include_directories(tfpasses_shared SYSTEM INTERFACE $<INSTALL_INTERFACE:${capi_dir}>)

install(DIRECTORY include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES LICENSE README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN *.1 EXCLUDE)
install(FILES docs/tfc-opt.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(TARGETS tfc-opt tfc-translate tfpasses_shared EXPORT tfpassesTargets)
install(TARGETS tfpasses_static EXPORT tfpassesStaticTargets)
if(TARGET tfpasses_plugin)
  install(TARGETS tfpasses_plugin LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()

install(EXPORT tfpassesTargets NAMESPACE tfpasses:: DESTINATION ${package_dir})
install(EXPORT tfpassesStaticTargets NAMESPACE tfpasses:: DESTINATION ${package_dir})
write_basic_package_version_file(tfpassesConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/tfpassesConfig.cmake ${PROJECT_BINARY_DIR}/tfpassesConfigVersion.cmake
  DESTINATION ${package_dir})

file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(cmake/tfpasses.pc.in tfpasses.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tfpasses.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()

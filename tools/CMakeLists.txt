tfpasses_add_program(tfc-opt tfc-opt/main.c ${PROJECT_SOURCE_DIR}/lib/bridge/driver.cpp)

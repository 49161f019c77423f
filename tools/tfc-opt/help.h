// The short --help, and that of one pass.
#pragma once
#include <stdbool.h>

// False unless the command line asks for one of them. --help-all becomes LLVM's --help.
bool tfcAnswerHelp(int argc, char **argv, int *status);

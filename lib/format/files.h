// Paths, and reading files. Each path that is returned ends in NUL.
#pragma once
#include "support/text.h"

MlirStringRef tfcJoinPath(TfcArena *arena, MlirStringRef folder, const char *name);
MlirStringRef tfcBaseName(MlirStringRef path);
// "." for a bare name.
MlirStringRef tfcParentPath(TfcArena *arena, MlirStringRef path);
// Absolute and without links. The last part need not exist. Null data, with errno set, on failure.
MlirStringRef tfcResolvePath(TfcArena *arena, MlirStringRef path);
// Of two resolved paths: whether they are equal, or the first lies within the second.
bool tfcPathIsWithin(MlirStringRef path, MlirStringRef folder);

// These follow links.
bool tfcPathExists(MlirStringRef path);
bool tfcIsFolder(MlirStringRef path);
bool tfcIsRegularFile(MlirStringRef path);
// Sorted, without `.` and `..`. Returns 0 or an errno.
int tfcListFolder(TfcArena *arena, MlirStringRef folder, TfcTexts *names);

// The bytes live as long as the arena, and are followed by a NUL. "-" is stdin. Returns 0 or an
// errno. `owner`, which may be null, receives that of tfcShimReadFile.
int tfcReadFile(TfcArena *arena, MlirStringRef path, MlirStringRef *bytes, void **owner);

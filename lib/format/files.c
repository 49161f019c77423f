#include "format/files.h"

#include "bridge/shims/system.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

static MlirStringRef withoutLastSlashes(MlirStringRef path) {
  while (path.length > 1 && tfcTextEndsWith(path, "/")) --path.length;
  return path;
}

MlirStringRef tfcJoinPath(TfcArena *arena, MlirStringRef folder, const char *name) {
  return tfcFormat(arena, "%.*s%s%s", TFC_FMT(folder), tfcTextEndsWith(folder, "/") ? "" : "/",
                   name);
}

MlirStringRef tfcBaseName(MlirStringRef path) {
  path = withoutLastSlashes(path);
  while (tfcTextContains(path, '/')) tfcTextSplit(&path, '/');
  return path;
}

MlirStringRef tfcParentPath(TfcArena *arena, MlirStringRef path) {
  path = withoutLastSlashes(path);
  path.length -= tfcBaseName(path).length;
  return tfcTextCopy(arena, path.length ? withoutLastSlashes(path) : tfcText("."));
}

MlirStringRef tfcResolvePath(TfcArena *arena, MlirStringRef path) {
  char resolved[PATH_MAX];
  if (realpath(tfcTextCopy(arena, path).data, resolved))
    return tfcTextCopy(arena, tfcText(resolved));
  if (errno != ENOENT || !path.length || !realpath(tfcParentPath(arena, path).data, resolved))
    return (MlirStringRef){0};
  return tfcJoinPath(arena, tfcText(resolved), tfcTextCopy(arena, tfcBaseName(path)).data);
}

bool tfcPathIsWithin(MlirStringRef path, MlirStringRef folder) {
  return tfcTextConsume(&path, folder.data) &&
         (!path.length || *path.data == '/' || tfcTextEndsWith(folder, "/"));
}

// 0 if there is no such file.
static mode_t modeOf(MlirStringRef path) {
  TfcArena scratch = {0};
  struct stat status;
  bool exists = !stat(tfcTextCopy(&scratch, path).data, &status);
  tfcArenaFree(&scratch);
  return exists ? status.st_mode : 0;
}

bool tfcPathExists(MlirStringRef path) { return modeOf(path); }
bool tfcIsFolder(MlirStringRef path) { return S_ISDIR(modeOf(path)); }
bool tfcIsRegularFile(MlirStringRef path) { return S_ISREG(modeOf(path)); }

int tfcListFolder(TfcArena *arena, MlirStringRef folder, TfcTexts *names) {
  *names = (TfcTexts){0};
  DIR *listing = opendir(tfcTextCopy(arena, folder).data);
  if (!listing) return errno;
  for (const struct dirent *entry; errno = 0, (entry = readdir(listing));)
    if (!tfcTextIsAny(tfcText(entry->d_name), TFC_NAMES(".", "..")))
      TFC_PUSH(arena, *names, tfcTextCopy(arena, tfcText(entry->d_name)));
  int error = errno;
  closedir(listing);
  tfcSortTexts(*names);
  return error;
}

int tfcReadFile(TfcArena *arena, MlirStringRef path, MlirStringRef *bytes, void **owner) {
  void *file = NULL;
  int error = tfcShimReadFile(path, bytes, &file);
  if (!error) tfcArenaDefer(arena, tfcShimReleaseFile, file);
  if (owner) *owner = file;
  return error;
}

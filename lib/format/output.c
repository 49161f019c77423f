#include "format/output.h"

#include "bridge/shims/system.h"
#include "format/files.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

// A warning raises SIGPIPE once nobody reads it.
static const int endingSignals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};

static bool cannotWrite(const TfcDraft *draft, int error) {
  const char *advice = error == ENOSPC || error == EDQUOT ? ". Free some space, or write elsewhere"
                       : error == ENOENT                  ? ". Make the folder that is to hold it"
                                                          : "";
  return tfcErrorAt(tfcFileLocation(draft->run, draft->given), "cannot write: %s%s",
                    strerror(error), advice);
}

static void holdSignals(TfcDraft *draft) {
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, NULL, &blocked);
  sigemptyset(&draft->held);
  for (intptr_t i = 0; i < TFC_COUNT_OF(endingSignals); ++i) {
    struct sigaction action;
    sigaction(endingSignals[i], NULL, &action);
    if (action.sa_handler != SIG_IGN && !sigismember(&blocked, endingSignals[i]))
      sigaddset(&draft->held, endingSignals[i]);
  }
  pthread_sigmask(SIG_BLOCK, &draft->held, NULL);
}

static bool isInterrupted(const TfcDraft *draft) {
  sigset_t pending;
  sigpending(&pending);
  sigandset(&pending, &pending, &draft->held);
  return !sigisemptyset(&pending);
}

// An interrupt is reported only if the process outlives its signal.
static bool fail(const TfcDraft *draft, int error) {
  return !isInterrupted(draft) && cannotWrite(draft, error);
}

static bool releaseSignals(TfcDraft *draft, bool succeeded) {
  bool wasInterrupted = !succeeded && isInterrupted(draft);
  pthread_sigmask(SIG_UNBLOCK, &draft->held, NULL);
  return wasInterrupted ? cannotWrite(draft, EINTR) : succeeded;
}

bool tfcCheckOutputPlace(TfcRun *run, MlirStringRef path, TfcTexts inputs) {
  MlirStringRef target =
      tfcTextIs(path, "-") ? (MlirStringRef){0} : tfcResolvePath(run->arena, path);
  TFC_FOR_EACH (input, inputs) {
    if (!target.data || !(tfcPathIsWithin(target, input) || tfcPathIsWithin(input, target)))
      continue;
    return tfcErrorAt(tfcFileLocation(run, path),
                      "the output %s the input '%s': write it elsewhere",
                      tfcTextEqual(target, input)      ? "is"
                      : tfcPathIsWithin(target, input) ? "lies inside"
                                                       : "contains",
                      input.data);
  }
  return true;
}

// Nothing else has this name. It starts with a dot, so a server that watches the folder passes it
// by.
static MlirStringRef spareName(const TfcDraft *draft, const char *purpose) {
  TfcArena *arena = draft->run->arena;
  for (int attempt = 0;; ++attempt) {
    MlirStringRef name = tfcFormat(arena, ".tfc-%s-%d-%d", purpose, gettid(), attempt);
    MlirStringRef path = tfcJoinPath(arena, tfcParentPath(arena, draft->target), name.data);
    struct stat status;
    if (lstat(path.data, &status)) return path;
  }
}

static bool start(TfcDraft *draft, TfcRun *run, MlirStringRef path) {
  *draft = (TfcDraft){run, path, tfcResolvePath(run->arena, path)};
  if (!draft->target.data) return cannotWrite(draft, errno);
  draft->path = spareName(draft, "draft");
  holdSignals(draft);
  return true;
}

typedef struct {
  const TfcDraft *draft;
  int file, error;
  size_t filled;
  char pending[1 << 16];
} Stream;

static void writeAll(Stream *stream, MlirStringRef bytes) {
  enum { kLargestWrite = 16 << 20 };
  while (bytes.length && !stream->error) {
    ssize_t written = write(stream->file, bytes.data,
                            bytes.length < kLargestWrite ? bytes.length : kLargestWrite);
    if (written >= 0) tfcTextDropFront(&bytes, (size_t)written);
    else if (errno != EINTR) stream->error = errno;
    if (isInterrupted(stream->draft)) stream->error = EINTR;
  }
}

static void append(MlirStringRef bytes, void *data) {
  Stream *stream = data;
  if (bytes.length > sizeof stream->pending - stream->filled) {
    writeAll(stream, mlirStringRefCreate(stream->pending, stream->filled));
    stream->filled = 0;
  }
  if (bytes.length > sizeof stream->pending) {
    writeAll(stream, bytes);
  } else if (bytes.length) {
    memcpy(stream->pending + stream->filled, bytes.data, bytes.length);
    stream->filled += bytes.length;
  }
}

// These three return 0 or an errno.
static int produceInto(const TfcDraft *draft, int file, TfcProducer *produce, const void *content) {
  Stream *stream = TFC_NEW(draft->run->arena, Stream, 1);
  stream->draft = draft;
  stream->file = file;
  produce(content, append, stream);
  writeAll(stream, mlirStringRefCreate(stream->pending, stream->filled));
  return stream->error;
}

static int flushAndClose(int file, int error) {
  if (!error && fsync(file) && errno != EINVAL) error = errno;
  return close(file) && !error ? errno : error;
}

static int createFile(const TfcDraft *draft, MlirStringRef path, TfcProducer *produce,
                      const void *content) {
  int file = open(path.data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
  return file < 0 ? errno : flushAndClose(file, produceInto(draft, file, produce, content));
}

static bool writeInPlace(TfcRun *run, MlirStringRef path, bool isBinary, TfcProducer *produce,
                         const void *content) {
  TfcDraft draft = {run, path};
  sigemptyset(&draft.held);
  int file = tfcTextIs(path, "-") ? dup(STDOUT_FILENO)
                                  : open(tfcTextCopy(run->arena, path).data, O_WRONLY | O_CLOEXEC);
  if (file < 0) return cannotWrite(&draft, errno);
  bool isRefused = isBinary && isatty(file);
  int error = isRefused ? 0 : produceInto(&draft, file, produce, content);
  close(file);
  if (isRefused)
    return tfcErrorAt(tfcFileLocation(run, path),
                      "binary output does not go to a terminal: name a file with -o");
  return !error || cannotWrite(&draft, error);
}

bool tfcWriteFile(TfcRun *run, MlirStringRef path, bool isBinary, TfcProducer *produce,
                  const void *content) {
  if (tfcTextIs(path, "-") || (tfcPathExists(path) && !tfcIsRegularFile(path)))
    return writeInPlace(run, path, isBinary, produce, content);
  TfcDraft draft;
  if (!start(&draft, run, path)) return false;
  struct stat old;
  bool exists = !stat(draft.target.data, &old);
  int error = exists && access(draft.target.data, W_OK)
                  ? errno
                  : createFile(&draft, draft.path, produce, content);
  if (!error && ((exists && chmod(draft.path.data, old.st_mode & ACCESSPERMS)) ||
                 rename(draft.path.data, draft.target.data)))
    error = errno;
  if (error) unlink(draft.path.data);
  return releaseSignals(&draft, !error || fail(&draft, error));
}

bool tfcStartFolder(TfcDraft *draft, TfcRun *run, MlirStringRef path) {
  return start(draft, run, path) &&
         (!mkdir(draft->path.data, ACCESSPERMS) || releaseSignals(draft, fail(draft, errno)));
}

bool tfcAddFile(const TfcDraft *draft, const char *name, TfcProducer *produce,
                const void *content) {
  int error =
      createFile(draft, tfcJoinPath(draft->run->arena, draft->path, name), produce, content);
  return !error || fail(draft, error);
}

typedef struct {
  const TfcDraft *draft;
  MlirStringRef root;
  const char *const *skipped, *const *needed;
} Copy;

static bool cannotRead(const Copy *copy, MlirStringRef path, int error) {
  return tfcErrorAt(tfcFileLocation(copy->draft->run, path), "cannot read: %s", strerror(error));
}

// The kernel moves the bytes, or shares them where the file system can.
static int transfer(const TfcDraft *draft, int from, int to) {
  enum { kLargestStep = 16 << 20 };
  if (!ioctl(to, FICLONE, from)) return 0;
  for (ssize_t moved; (moved = sendfile(to, from, NULL, kLargestStep));) {
    if (moved < 0 && errno != EINTR) return errno;
    if (isInterrupted(draft)) return EINTR;
  }
  return 0;
}

static bool copyFile(const Copy *copy, MlirStringRef source, MlirStringRef target, mode_t mode) {
  int from = open(source.data, O_RDONLY | O_CLOEXEC);
  if (from < 0) return cannotRead(copy, source, errno);
  int to =
      open(target.data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, (mode & ACCESSPERMS) | S_IWUSR);
  int error = to < 0 ? errno : flushAndClose(to, transfer(copy->draft, from, to));
  close(from);
  return !error || fail(copy->draft, error);
}

static bool copyFolder(const Copy *copy, MlirStringRef source, MlirStringRef target, bool isNeeded);

static bool copyEntry(const Copy *copy, MlirStringRef source, MlirStringRef target, bool isNeeded) {
  TfcRun *run = copy->draft->run;
  struct stat status;
  if (lstat(source.data, &status)) return cannotRead(copy, source, errno);
  if (S_ISDIR(status.st_mode))
    return mkdir(target.data, (status.st_mode & ACCESSPERMS) | S_IRWXU)
               ? fail(copy->draft, errno)
               : copyFolder(copy, source, target, isNeeded);
  MlirLocation location = tfcFileLocation(run, source);
  bool isLink = S_ISLNK(status.st_mode);
  if (stat(source.data, &status) || !S_ISREG(status.st_mode)) {
    const char *what = isLink ? "a link to no regular file" : "neither a file nor a folder";
    if (isNeeded)
      return tfcErrorAt(location, "the model needs this, but it is %s: put a copy in its place",
                        what);
    tfcWarningAt(location, "not copied: it is %s", what);
    return true;
  }
  MlirStringRef real = isLink ? tfcResolvePath(run->arena, source) : source;
  if (real.data && !tfcPathIsWithin(real, copy->root))
    tfcWarningAt(location, "this is a link to '%s', outside the model: that file is copied",
                 real.data);
  return copyFile(copy, source, target, status.st_mode);
}

// The longest path that the system takes bounds the recursion.
static bool copyFolder(const Copy *copy, MlirStringRef source, MlirStringRef target,
                       bool isNeeded) {
  TfcArena *arena = copy->draft->run->arena;
  bool isTop = source.length == copy->root.length;
  TfcTexts names;
  int error = tfcListFolder(arena, source, &names);
  if (error) return cannotRead(copy, source, error);
  TFC_FOR_EACH (name, names)
    if (!(isTop && tfcTextIsAny(name, copy->skipped)) &&
        !copyEntry(copy, tfcJoinPath(arena, source, name.data),
                   tfcJoinPath(arena, target, name.data),
                   isTop ? tfcTextIsAny(name, copy->needed) : isNeeded))
      return false;
  return true;
}

bool tfcAddCopies(const TfcDraft *draft, MlirStringRef source, const char *const *skipped,
                  const char *const *needed) {
  return copyFolder(&(Copy){draft, source, skipped, needed}, source, draft->path, false);
}

// Returns 0 or an errno. A rename replaces only an empty folder, so a full one steps aside first.
static int takePlace(const TfcDraft *draft, bool replaces) {
  const char *target = draft->target.data;
  if (!rename(draft->path.data, target)) return 0;
  if (!replaces || (errno != ENOTEMPTY && errno != EEXIST)) return errno;
  const char *old = spareName(draft, "old").data;
  if (rename(target, old)) return errno;
  int error = rename(draft->path.data, target) ? errno : 0;
  if (error) (void)rename(old, target);
  else tfcShimRemoveTree(old);
  return error;
}

bool tfcFinishFolder(TfcDraft *draft, bool isComplete, bool replaces) {
  int error = !isComplete ? 0 : isInterrupted(draft) ? EINTR : takePlace(draft, replaces);
  bool succeeded = isComplete && (!error || fail(draft, error));
  if (!succeeded) tfcShimRemoveTree(draft->path.data);
  return releaseSignals(draft, succeeded);
}

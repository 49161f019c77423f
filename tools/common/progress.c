#include "progress.h"

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

// The lock of stderr guards these.
static const char *currentStep;
static bool isShown;

void tfcHideProgress(void) {
  if (isShown) (void)fputs("\r\033[K", stderr);
  isShown = false;
}

static void *showEverySecond(void *unused) {
  for (unsigned seconds = 1; !sleep(1); ++seconds) {
    flockfile(stderr);
    tfcHideProgress();
    isShown = currentStep && fprintf(stderr, "%s... %u s", currentStep, seconds) > 0;
    funlockfile(stderr);
  }
  return unused;
}

// Signals are for the main thread, which holds them back while it writes the output.
static void start(void) {
  if (!isatty(STDERR_FILENO)) return;
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread;
  if (!pthread_create(&thread, NULL, showEverySecond, NULL)) pthread_detach(thread);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void setStep(const char *step) {
  flockfile(stderr);
  currentStep = step;
  if (!step) tfcHideProgress();
  funlockfile(stderr);
}

void tfcShowProgress(const char *step) {
  static pthread_once_t started = PTHREAD_ONCE_INIT;
  setStep(step);
  pthread_once(&started, start);
}

void tfcEndProgress(void) { setStep(NULL); }

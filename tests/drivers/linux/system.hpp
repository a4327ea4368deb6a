#pragma once
// What a simulated driver needs of Linux.

#include <dlfcn.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

namespace {

inline std::FILE* open_beside_library(const char* ending, const char* mode) {
  static const char inside = 0;
  Dl_info self{};
  dladdr(&inside, &self);
  char path[4200];
  std::snprintf(path, sizeof path, "%s%s", self.dli_fname, ending);
  return std::fopen(path, mode);
}

inline void pause_for(int milliseconds) {
  if (milliseconds > 0) usleep(static_cast<useconds_t>(milliseconds) * 1000);
}

inline void crash() { std::raise(SIGSEGV); }

inline void leave_a_daemon() {
  if (fork() != 0) return;
  sleep(20);
  _exit(0);
}

/// A traced process that is killed cannot be reaped until its tracer lets go, much like one stuck in the kernel.
inline void become_unkillable() {
  const pid_t traced = getpid();
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  if (fork() != 0) return;
  setsid();
  ptrace(PTRACE_SEIZE, traced, nullptr, nullptr);
  sleep(6);
  _exit(0);
}

}  // namespace

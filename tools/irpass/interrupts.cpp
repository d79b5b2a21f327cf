#include "interrupts.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <mutex>

namespace irpass::tool {
namespace {

std::atomic<int> waiting_signal = 0;
std::atomic<int> delaying_threads = 0;
thread_local int depth = 0;

void EndProgram() {
  std::signal(waiting_signal, SIG_DFL);
  std::raise(waiting_signal);
}

void OnSignal(int signal) {
  waiting_signal = signal;
  if (delaying_threads == 0) EndProgram();
}

void InstallHandlers() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ}) {
    // What was ignored, as under nohup, stays so.
    if (std::signal(signal, OnSignal) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

void StopDelaying() {
  if (--delaying_threads == 0 && waiting_signal != 0) EndProgram();
}

}  // namespace

InterruptDelay::InterruptDelay() {
  static std::once_flag installed;
  std::call_once(installed, InstallHandlers);
  if (depth++ != 0) return;
  ++delaying_threads;
  if (waiting_signal == 0) return;
  StopDelaying();
  while (true) pause();
}

InterruptDelay::~InterruptDelay() {
  if (--depth == 0) StopDelaying();
}

bool InterruptDelay::IsSignalWaiting() { return waiting_signal != 0; }

}  // namespace irpass::tool

// Working through many shaders on many threads, with the messages of a run on one.
#pragma once

#include "commands.h"
#include "inputs.h"

#include <irpass/compile.h>

#include <any>
#include <functional>
#include <string>

namespace irpass::tool {

// INPUT... and -j.
struct InputFlags {
  Flag Inputs() { return {"INPUT", "", &paths, "Shaders or folders of them; - is standard input"}; }
  Flag Jobs() { return {"-j,--jobs", "N", Flag::Count{&threads, 1, 1024}, "Use N threads (default: all cores)"}; }

  std::vector<std::string> paths;
  unsigned threads = 0;  // all cores
};

// One shader's turn.
struct Job {
  const Input& input;
  size_t thread;  // below ThreadCount
  Bytes bytes;
  Compiler& compiler;
  // Printed once all earlier jobs have been.
  std::string& out;
  std::string& err;
  // Outcomes besides success and failure, which the summary counts: "could not be verified".
  std::vector<std::string>& remarks;
  // For Batch::finish.
  std::any& result;
};

// `requested` is zero for all cores.
size_t ThreadCount(const Inputs& inputs, unsigned requested);

struct Batch {
  // Failures are reported, and do not stop the rest.
  ExitStatus Run(const Inputs& inputs) const;

  unsigned threads = 0;
  // Called on each shader that can be read.
  std::function<Status(const Job&)> work{};
  // Called on every shader, one at a time and in order, with the job's result if it set one.
  std::function<void(const Input&, const Status&, std::any&)> finish{};
};

}  // namespace irpass::tool

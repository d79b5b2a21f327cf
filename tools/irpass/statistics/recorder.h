// --stats, --report and --trace.
#pragma once

#include "batch.h"
#include "observed_compile.h"

namespace irpass::tool {

struct RecordFlags {
  void Declare(std::vector<Flag>& flags);
  Status Check() const;
  bool IsWanted() const { return statistics || report; }

  std::optional<std::string> statistics;
  std::optional<std::string> report;
  std::vector<std::string> traced;
};

// Gathers a row for each shader, and writes the files at the end.
class Recorder {
 public:
  Recorder(const RecordFlags& flags, const Inputs& inputs) : flags_(&flags), inputs_(&inputs) {}

  // Adds an observer that leaves its findings in the job's result, if any flag asks for one.
  void Observe(const Job& job, const StepTimes& times, CompileObservers& observers) const;
  // For Batch::finish.
  void Add(const Input& input, const Status& status, std::any& result);
  // `title` says what was done to the shaders.
  Status Write(const std::string& title) const;

 private:
  bool IsTraced(const Input& input) const;

  const RecordFlags* flags_;
  const Inputs* inputs_;
  Spool csv_;
  bool is_ascii_ = true;
  Spool report_;
  size_t traces_ = 0;
};

}  // namespace irpass::tool

#include "statistics/recorder.h"

#include "formats.h"
#include "report/page.h"
#include "report/trace.h"
#include "statistics/table.h"
#include "terminal.h"

#include <fnmatch.h>

#include <algorithm>

namespace irpass::tool {
namespace {

struct Record {
  ShaderRow row{};
  std::optional<Trace> trace{};
};

class RecordObserver final : public CompileObserver {
 public:
  RecordObserver(Record& record, const StepTimes& times) : record_(&record), times_(&times), start_(times.Total()) {}

  Status AfterRead(const Shader& shader) override {
    for (const EntryPoint& entry : shader.entry_points()) {
      const std::string_view stage = NameOf(entry.stage);
      record_->row.stage = record_->row.stage.empty() || record_->row.stage == stage ? stage : "several";
    }
    metrics()[Metric::kInstructionsIn] = CountInstructions(shader)[Metric::kInstructions];
    if (record_->trace) record_->trace->Add("as read", shader);
    return {};
  }

  Status AfterPass(const Pass& pass, const Shader& shader, bool changed) override {
    if (changed && record_->trace) record_->trace->Add(pass.name, shader);
    return {};
  }

  Status BeforeWrite(const Shader& shader) override {
    std::ranges::transform(metrics().numbers, CountInstructions(shader).numbers, metrics().numbers.begin(),
                           std::plus());
    return {};
  }

  Status AfterWrite(Bytes output) override {
    metrics()[Metric::kBytesOut] = output.size();
    metrics()[Metric::kMicroseconds] = std::chrono::ceil<std::chrono::microseconds>(times_->Total() - start_).count();
    return {};
  }

 private:
  Metrics& metrics() const { return record_->row.metrics; }

  Record* record_;
  const StepTimes* times_;
  std::chrono::nanoseconds start_;
};

}  // namespace

void RecordFlags::Declare(std::vector<Flag>& flags) {
  flags.insert(flags.end(),
               {{"--stats", "FILE.csv", &statistics, "Write a row of sizes, counts and time for each shader"},
                {"--report", "FILE.html", &report, "Write the same as a page, with plots"},
                {"--trace", "GLOB", &traced, "In the report, show these shaders after each pass"}});
}

Status RecordFlags::Check() const {
  if (!traced.empty() && !report) return Error{"--trace needs --report"};
  if (statistics && statistics == report) return Error{"--stats and --report need a file each"};
  for (const std::optional<std::string>& path : {statistics, report}) {
    // A flag whose argument was forgotten has taken an input in its place.
    if (std::error_code ignored;
        path && (path->empty() || StemOf(*path) != *path || std::filesystem::is_directory(*path, ignored))) {
      return Error{"--stats and --report take a .csv or .html file to write, not '" + *path + "'"};
    }
  }
  return {};
}

// Without --trace, a few shaders that are named one by one count as chosen.
bool Recorder::IsTraced(const Input& input) const {
  constexpr size_t kFew = 20;
  if (flags_->traced.empty()) return flags_->report && !input.in_folder && inputs_->arguments().size() <= kFew;
  const std::string name = input.path.substr(input.path.rfind('/') + 1);
  return std::ranges::any_of(flags_->traced, [&](const std::string& glob) {
    const auto fits = [&](const std::string& text) {
      return glob == text || fnmatch(glob.c_str(), text.c_str(), 0) == 0;
    };
    return fits(name) || fits(input.relative) || fits(input.path);
  });
}

void Recorder::Observe(const Job& job, const StepTimes& times, CompileObservers& observers) const {
  if (!flags_->IsWanted()) return;
  auto& record = job.result.emplace<Record>();
  record.row.metrics[Metric::kBytesIn] = job.bytes.size();
  if (IsTraced(job.input)) record.trace.emplace();
  observers.push_back(std::make_unique<RecordObserver>(record, times));
}

void Recorder::Add(const Input& input, const Status& status, std::any& result) {
  if (!flags_->IsWanted()) return;
  auto& [row, trace] = result.has_value() ? std::any_cast<Record&>(result) : result.emplace<Record>();
  // Without the one folder's name, two dumps can be compared.
  row.file = input.in_folder && inputs_->arguments().size() == 1 ? input.relative : input.path;
  if (!status) row.error = status.error().message;
  if (flags_->statistics) {
    const std::string line = CsvLine(row);
    is_ascii_ = is_ascii_ && std::ranges::all_of(line, [](unsigned char byte) { return byte < 0x80; });
    csv_.Append(line);
  }
  if (flags_->report) report_.Append(PageRow(row, trace ? &*trace : nullptr, report_.size() == 0));
  traces_ += trace ? 1 : 0;
}

Status Recorder::Write(const std::string& title) const {
  if (flags_->statistics) {
    // Excel needs the mark to read UTF-8, but it gets in the way of scripts.
    const std::string mark = is_ascii_ ? "" : "\xEF\xBB\xBF";
    if (Status status = WriteFile(*flags_->statistics, mark + CsvHeader(), csv_); !status) return status;
  }
  if (!flags_->traced.empty() && traces_ == 0) tool::Write(stderr, "irpass: note: no shader's name fits --trace\n");
  return flags_->report ? WritePage(*flags_->report, title, report_) : Status();
}

}  // namespace irpass::tool

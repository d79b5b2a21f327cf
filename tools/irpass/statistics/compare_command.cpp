// irpass compare A.csv B.csv
#include "commands.h"
#include "files.h"
#include "statistics/table.h"
#include "terminal.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace irpass::tool {
namespace {

struct Change {
  // From nothing to something is without bound.
  double Ratio() const { return before == after ? 0 : (static_cast<double>(after) / static_cast<double>(before)) - 1; }

  uint64_t before = 0;
  uint64_t after = 0;
};

// A shader that succeeded in both runs.
struct Shared {
  Change Of(Metric metric) const { return {(*before)[metric], (*after)[metric]}; }

  const std::string* name;
  const Metrics* before;
  const Metrics* after;
};

struct Pairs {
  Pairs(const Table& first, const Table& second) {
    for (const auto& [name, before] : first.rows) {
      const auto found = second.rows.find(name);
      if (found == second.rows.end()) {
        only_first.push_back(ShownName(name));
      } else if (before && found->second) {
        shared.push_back({&name, &*before, &*found->second});
      } else if (before || found->second) {
        (before ? lost : gained).push_back(ShownName(name));
      }
    }
    for (const auto& [name, after] : second.rows) {
      if (!first.rows.contains(name)) only_second.push_back(ShownName(name));
    }
  }

  std::vector<Shared> shared;
  std::vector<std::string> lost;
  std::vector<std::string> gained;
  std::vector<std::string> only_first;
  std::vector<std::string> only_second;
};

Result<Table> ReadTable(const std::string& path) {
  std::vector<std::byte> bytes;
  const Status status = ReadFile(path, bytes);
  Result<Table> table = status ? ParseTable(AsText(bytes)) : status.error();
  if (!table) return Error{path + ": " + table.error().message};
  return table;
}

class CompareCommand final : public Command {
 public:
  Syntax Declare() override {
    return {{{"A", "", &first_, "What --stats wrote in one run"},
             {"B", "", &second_, "The same of a later run"},
             {"--by",
              "COLUMN",
              &by_,
              "List shaders by this column (default: instructions)",
              {kMetricNames.begin(), kMetricNames.end()}},
             {"--top", "N", Flag::Count{&top_, 0}, "List at most N shaders of each kind (default: 10)"}},
            {{"irpass compare before.csv after.csv", "See which shaders got better and worse"},
             {"irpass compare before.csv after.csv --by image --top 50", "Look at texture accesses"}}};
  }

  ExitStatus Run() const override {
    const Result<Table> first = ReadTable(first_);
    if (!first) return BadUsage(first.error());
    const Result<Table> second = ReadTable(second_);
    if (!second) return BadUsage(second.error());
    std::vector<Metric> columns;
    std::ranges::set_intersection(first->columns, second->columns, std::back_inserter(columns));
    const auto by = std::ranges::find(columns, by_, [](Metric metric) { return kMetricNames.at(Raw(metric)); });
    if (by == columns.end()) return BadUsage({"--by: '" + by_ + "' is not a column of numbers in both files"});

    const Pairs pairs(*first, *second);
    std::string text = absl::StrFormat("%d shaders succeeded in both runs.\n\n", pairs.shared.size());
    text += paint_(Colour::kBold, absl::StrFormat("%-16s %12s %12s %9s %9s %8s %8s", "", "before", "after", "change",
                                                  "affected", "better", "worse")) +
            "\n";
    for (const Metric metric : columns) text += Totals(pairs, metric);
    text += List("Better in " + by_, Ranked(pairs, *by, -1)) + List("Worse in " + by_, Ranked(pairs, *by, 1));
    text += List("Now failing", pairs.lost) + List("No longer failing", pairs.gained);
    text += List("Only in " + Printable(first_), pairs.only_first) +
            List("Only in " + Printable(second_), pairs.only_second);
    Write(stdout, text);
    return ExitStatus::kSuccess;
  }

 private:
  std::string Percent(Change change) const {
    if (change.before == change.after) return absl::StrFormat("%9s", "-");
    const std::string text = change.before == 0 ? "new" : absl::StrFormat("%+.2f%%", 100 * change.Ratio());
    return paint_(change.after < change.before ? Colour::kGreen : Colour::kRed, absl::StrFormat("%9s", text));
  }

  std::string Totals(const Pairs& pairs, Metric metric) const {
    Change all;
    Change affected;
    size_t better = 0;
    size_t worse = 0;
    for (const Shared& shader : pairs.shared) {
      const auto [before, after] = shader.Of(metric);
      all = {all.before + before, all.after + after};
      if (before == after) continue;
      affected = {affected.before + before, affected.after + after};
      ++(after < before ? better : worse);
    }
    return absl::StrFormat("%-16s %12d %12d %s %s %8d %8d\n", std::string(kMetricNames.at(Raw(metric))), all.before,
                           all.after, Percent(all), Percent(affected), better, worse);
  }

  // The shaders that changed in that direction, those that changed most first.
  std::vector<std::string> Ranked(const Pairs& pairs, Metric metric, double sign) const {
    std::vector<Shared> shaders = pairs.shared;
    std::erase_if(shaders, [&](const Shared& shader) { return sign * shader.Of(metric).Ratio() <= 0; });
    std::ranges::sort(shaders, {}, [&](const Shared& shader) {
      return std::pair(-std::abs(shader.Of(metric).Ratio()), std::string_view(*shader.name));
    });
    std::vector<std::string> lines;
    for (const Shared& shader : shaders) {
      const Change change = shader.Of(metric);
      lines.push_back(
          absl::StrFormat("%s %7d -> %-7d %s", Percent(change), change.before, change.after, ShownName(*shader.name)));
    }
    return lines;
  }

  std::string List(const std::string& title, std::span<const std::string> lines) const {
    if (lines.empty()) return "";
    std::string text = absl::StrCat("\n", paint_(Colour::kBold, absl::StrCat(title, ": ", lines.size())), "\n");
    for (const std::string& line : lines.first(std::min<size_t>(top_, lines.size())))
      absl::StrAppend(&text, "  ", line, "\n");
    return text;
  }

  std::string first_;
  std::string second_;
  std::string by_ = "instructions";
  unsigned top_ = 10;
  Painter paint_{stdout};
};

}  // namespace

std::unique_ptr<Command> MakeCompareCommand() { return std::make_unique<CompareCommand>(); }

}  // namespace irpass::tool

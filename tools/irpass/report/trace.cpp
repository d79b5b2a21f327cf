#include "report/trace.h"

#include "json.h"
#include "report/flow_chart.h"
#include "statistics/metrics.h"

#include <irpass/ir/diff.h>

#include <algorithm>

namespace irpass::tool {

void Trace::Add(std::string_view step, const Shader& shader) {
  std::string text = PrintStable(shader);
  const std::vector<Hunk> hunks = Diff(latest_text_, text, {.context = 0, .ignore_indentation = true});
  if (hunks.empty()) return;
  latest_text_ = std::move(text);

  const FlowChart chart = ChartOf(shader);
  Json json;
  json.Object([&] {
    json.Field("name", step);
    json.Field("instructions", CountInstructions(shader)[Metric::kInstructions]);
    json.Objects("edits", hunks, [&](const Hunk& hunk) {
      const size_t removed = std::ranges::count(hunk.lines, DiffLine::Kind::kRemoved, &DiffLine::kind);
      json.Field("at", hunk.before_start);
      json.Field("removed", removed);
      json.List("added", std::span(hunk.lines).subspan(removed), [&](const DiffLine& line) { json.Put(line.text); });
    });
    json.List("boxes", chart.boxes,
              [&](const auto& box) { json.Tuple(box.column, box.row, box.label, box.instructions); });
    json.List("arrows", chart.arrows, [&](const auto& arrow) { json.Tuple(arrow.from, arrow.to); });
  });
  steps_ += (steps_.empty() ? "" : ",") + json.text();
}

}  // namespace irpass::tool

#include "report/flow_chart.h"

#include "statistics/metrics.h"

#include <algorithm>
#include <utility>

namespace irpass::tool {
namespace {

class Charter {
 public:
  explicit Charter(const Shader& shader) : shader_(&shader), box_at_(shader.value_count()) {}

  FlowChart Run() {
    for (const Value value : shader_->Code()) {
      const Op op = shader_->OpOf(value);
      if (op != Op::kLoop && ClassOf(*shader_, value)) ++chart_.boxes.back().instructions;
      if (shader_->Is(value, Traits::kOpens)) {
        Open(value);
      } else if (op == Op::kElse || op == Op::kCase) {
        AddArm(value);
      } else if (op == Op::kEnd) {
        Close(value);
      } else if (op == Op::kJump) {
        jumps_.emplace_back(current(), shader_->Target(value));
      } else if (shader_->Is(value, Traits::kTerminator)) {
        Label(value);
      }
    }
    for (const auto& [from, label] : jumps_) chart_.arrows.push_back({from, box_at_[label.index()]});
    return std::move(chart_);
  }

 private:
  struct Construct {
    size_t head = 0;  // the box that it starts in
    // The furthest that anything in it lies.
    uint32_t column = 0;
    uint32_t row = 0;
    bool has_arm = false;
  };

  size_t current() const { return chart_.boxes.size() - 1; }

  void Label(Value value) {
    std::string& label = chart_.boxes.back().label;
    label.append(label.empty() ? "" : ", ").append(shader_->OpNameOf(value));
  }

  void AddBox(Value marker, uint32_t column, uint32_t row) {
    chart_.boxes.push_back({column, row});
    box_at_[marker.index()] = current();
    Reach(column, row);
  }

  void Reach(uint32_t column, uint32_t row) {
    open_.back().column = std::max(open_.back().column, column);
    open_.back().row = std::max(open_.back().row, row);
  }

  void Open(Value opener) {
    const Op op = shader_->OpOf(opener);
    if (op == Op::kFunction) AddBox(opener, 0, chart_.boxes.empty() ? 0 : open_.back().row + 1);
    if (op != Op::kLoop && op != Op::kBlock) Label(opener);
    open_.push_back({current(), chart_.boxes.back().column, chart_.boxes.back().row});
    if (op == Op::kIf || op == Op::kLoop) AddArm(opener);
    if (op == Op::kLoop) Label(opener);
  }

  void AddArm(Value marker) {
    Construct& construct = open_.back();
    const uint32_t column = construct.column + (std::exchange(construct.has_arm, true) ? 1 : 0);
    AddBox(marker, column, chart_.boxes[construct.head].row + 1);
    chart_.arrows.push_back({construct.head, current()});
  }

  void Close(Value end) {
    const Construct construct = open_.back();
    open_.pop_back();
    Reach(construct.column, construct.row);
    if (open_.size() > 1) AddBox(end, chart_.boxes[construct.head].column, construct.row + 1);
  }

  const Shader* shader_;
  FlowChart chart_;
  std::vector<Construct> open_{1};  // the first stands for the whole shader
  std::vector<size_t> box_at_;      // by label
  std::vector<std::pair<size_t, Value>> jumps_;
};

}  // namespace

FlowChart ChartOf(const Shader& shader) { return Charter(shader).Run(); }

}  // namespace irpass::tool

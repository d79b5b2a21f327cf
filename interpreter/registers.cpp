#include "registers.h"

#include <algorithm>

namespace irpass::interpreter {
namespace {

constexpr uint64_t kMaxCells = uint64_t{1} << 25;

Error TooLarge() { return {"its values need more than the interpreter's 512 MB"}; }

}  // namespace

bool Registers::Place(Value value, uint32_t lanes) {
  const uint64_t count = layout_.CellCount(shader_->TypeOf(value));
  if (cells_.size() + (count * lanes) > kMaxCells) return false;
  const auto size = static_cast<uint32_t>(count);
  homes_[value.index()] = {static_cast<uint32_t>(cells_.size()), size, lanes > 1 ? size : 0, true};
  cells_.resize(cells_.size() + (count * lanes), kUnknown);
  return true;
}

bool Registers::PlaceConstant(Value value) {
  if (homes_[value.index()].placed || !shader_->IsConstantOrUndef(value)) return true;
  if (!PlaceWithOperands(value, 1)) return false;
  const Op op = shader_->OpOf(value);
  const Cells cells = Of(value, 0);
  if (op == Op::kConstant) cells[0] = {shader_->BitsOf(value)};
  if (op == Op::kZero) std::ranges::fill(cells, Cell{});
  auto next = cells.begin();
  for (const Value element : shader_->Operands(value)) next = std::ranges::copy(Of(element, 0), next).out;
  return true;
}

bool Registers::PlaceWithOperands(Value value, uint32_t lanes) {
  for (const Value operand : shader_->Operands(value)) {
    if (!PlaceConstant(operand)) return false;
  }
  return Place(value, lanes);
}

Status Registers::Specialize(const std::map<uint32_t, uint64_t>& values) {
  constexpr std::array<uint32_t, 1> kOneLane = {0};
  for (const Value global : shader_->Globals()) {
    if (!PlaceWithOperands(global, 1)) return TooLarge();
    const Op op = shader_->OpOf(global);
    const Type type = shader_->TypeOf(global);
    if (op == Op::kVariable || type.IsVoid()) continue;
    if (op == Op::kSpecialization) {
      const std::optional<uint32_t> id = shader_->Find(global, Decoration::kSpecId);
      const auto given = id ? values.find(*id) : values.end();
      Cell cell = given != values.end() ? Cell{given->second} : Operand(global, 0, 0)[0];
      if (type.IsBool()) cell.bits = cell.bits != 0 ? 1 : 0;
      Of(global, 0)[0] = cell.Masked(type.bit_mask());
    } else if (!ComputeValue(*this, global, kOneLane)) {
      return Error{"the interpreter lacks a global `" + std::string(shader_->OpNameOf(global)) + "` instruction"};
    }
    if (type.IsScalar()) layout_.SetLength(global, Of(global, 0)[0].bits);
  }
  return {};
}

Status Registers::Allocate(uint32_t lanes) {
  for (const Value value : shader_->Code()) {
    // A variable has the same address in each lane.
    if (!PlaceWithOperands(value, shader_->OpOf(value) == Op::kVariable ? 1 : lanes)) return TooLarge();
  }
  return {};
}

std::array<uint32_t, 3> Registers::WorkgroupSize(const EntryPoint& entry) {
  std::array<uint32_t, 3> size = {1, 1, 1};
  if (const Mode* mode = entry.FindMode(ExecutionMode::kLocalSize)) size = mode->arguments;
  const Mode* by_value = entry.FindMode(ExecutionMode::kLocalSizeId);
  for (uint32_t axis = 0; by_value != nullptr && axis < 3; ++axis) {
    const Value extent = shader_->Resolve(Value(by_value->arguments[axis]));
    if (PlaceConstant(extent) && !Of(extent, 0).empty()) size[axis] = static_cast<uint32_t>(Of(extent, 0)[0].bits);
  }
  for (const Value global : shader_->Globals()) {
    const Cells cells = Of(global, 0);
    if (cells.size() != 3 || shader_->Find(global, Decoration::kBuiltIn) != Raw(BuiltIn::kWorkgroupSize)) continue;
    std::ranges::transform(cells, size.begin(), [](Cell cell) { return static_cast<uint32_t>(cell.bits); });
  }
  return size;
}

}  // namespace irpass::interpreter

#include "register_arrays.h"

namespace irpass::dxbc::frontend {
namespace {

constexpr uint32_t kMaxRows = 4096;

Kind StoredKind(Kind first_use) {
  return first_use <= Kind::kBits || first_use == Kind::kFloat ? Kind::kFloat : Kind::kInt;
}

}  // namespace

void RegisterArrays::DeclareTemp(uint32_t id, uint32_t rows, uint32_t lanes) {
  if (rows == 0 || rows > kMaxRows || lanes == 0 || lanes > kMaxLanes) {
    c_.Fail("an indexable temp must have 1 to 4096 registers of 1 to 4 lanes");
    return;
  }
  temps_[id] = {rows, lanes};
}

void RegisterArrays::DeclareConstants(Words words) {
  if (words.size() > size_t{kMaxRows} * kMaxLanes) c_.Fail("the immediate constant buffer has more than 4096 rows");
  if (!constants_.empty()) c_.Fail("the program has two immediate constant buffers");
  constants_ = words;
}

// Vulkan lets an index past the end corrupt anything.
Value RegisterArrays::Clamp(Value row, uint32_t last) {
  if (c_.shader.OpOf(row) != Op::kConstant) return c_.b.UMin(row, c_.shader.Int(last));
  return c_.shader.BitsOf(row) <= last ? row : c_.shader.Int(last);
}

Value RegisterArrays::RowOfTemp(uint32_t id, Value row, Kind kind) {
  const auto found = temps_.find(id);
  if (found == temps_.end()) {
    c_.Fail("x" + std::to_string(id) + " is not declared");
    return {};
  }
  Temp& temp = found->second;
  if (!temp.variable) {
    Builder at_start(c_.shader, c_.shader.Next(c_.entry.function));
    const Type type = c_.shader.ArrayType(TypeOf(StoredKind(kind), temp.lanes), temp.rows);
    temp.variable = at_start.Variable(Storage::kFunction, type);
    c_.shader.SetName(temp.variable, c_.shader.AddText("x" + std::to_string(id)));
  }
  return c_.b.Access(temp.variable, Clamp(row, temp.rows - 1));
}

RegisterLanes RegisterArrays::LoadTemp(uint32_t id, Value row, Kind wanted) {
  const Value pointer = RowOfTemp(id, row, wanted);
  return pointer ? LaneList(c_.b.Load(pointer), c_.shader.PointeeOf(pointer)).padded() : RegisterLanes{};
}

void RegisterArrays::StoreTemp(uint32_t id, Value row, uint32_t mask, const LaneList& lanes) {
  const Value pointer = RowOfTemp(id, row, registers_.KindOf(lanes));
  if (!pointer) return;
  const Type type = c_.shader.PointeeOf(pointer);
  if (mask == FirstLanes(type.lanes())) {
    c_.b.Store(pointer, registers_.Gather(lanes, KindOf(type)));
    return;
  }
  for (uint32_t lane = 0, next = 0; lane < type.lanes(); ++lane) {
    if (!HasLane(mask, lane)) continue;
    const Value value = registers_.Gather({lanes[next++]}, KindOf(type));
    c_.b.Store(type.lanes() == 1 ? pointer : c_.b.Access(pointer, c_.shader.Int(lane)), value);
  }
}

RegisterLanes RegisterArrays::ConstantRow(uint64_t row) const {
  RegisterLanes lanes{};
  for (uint32_t lane = 0; lane < kMaxLanes && row < constants_.size() / kMaxLanes; ++lane) {
    lanes[lane] = Lane::Constant(constants_[(row * kMaxLanes) + lane]);
  }
  return lanes;
}

RegisterLanes RegisterArrays::LoadConstants(Value row, Kind wanted) {
  if (c_.shader.OpOf(row) == Op::kConstant || constants_.empty()) return ConstantRow(c_.shader.BitsOf(row));
  // A last row of zeros answers for all that are out of range.
  const auto last = static_cast<uint32_t>(constants_.size() / kMaxLanes);
  if (!constants_variable_) {
    ScratchVector<Value> rows(c_.shader.scratch());
    rows.reserve(last + 1);
    while (rows.size() <= last) {
      const RegisterLanes lanes = ConstantRow(rows.size());
      rows.push_back(Assemble(c_.b, {lanes[0], lanes[1], lanes[2], lanes[3]}, StoredKind(wanted)));
    }
    const Type type = c_.shader.ArrayType(c_.shader.TypeOf(rows[0]), last + 1);
    constants_variable_ = c_.Declare(Storage::kPrivate, type, "icb", {}, c_.shader.Composite(type, rows));
  }
  const Value value = c_.b.Load(c_.b.Access(constants_variable_, Clamp(row, last)));
  return LaneList(value, c_.shader.TypeOf(value)).padded();
}

}  // namespace irpass::dxbc::frontend

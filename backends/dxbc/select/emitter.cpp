#include "emitter.h"

#include <algorithm>
#include <bit>

namespace irpass::dxbc::backend {
namespace {

using Shape = Argument::Shape;

constexpr uint32_t kSignBit = 0x80000000;

bool TakesModifiers(Opcode opcode, uint32_t position) {
  const OpcodeInfo& info = InfoOf(opcode);
  if (opcode == Opcode::kMov || opcode == Opcode::kMovC || opcode == Opcode::kDMovC)
    return info.TypeOf(position) != 'u';
  if (opcode == Opcode::kIAdd || opcode == Opcode::kIMad || opcode == Opcode::kIMax) return true;
  const bool is_special = opcode == Opcode::kF32ToF16 || opcode == Opcode::kFToD || opcode == Opcode::kDToF;
  return info.kind == OpcodeKind::kArithmetic && !is_special &&
         (info.TypeOf(position) == 'f' || info.TypeOf(position) == 'd');
}

Lanes Broadcast(LaneView lanes, size_t count) {
  return lanes.size() == count ? Lanes(lanes.begin(), lanes.end()) : Lanes(count, lanes[0]);
}

}  // namespace

Lanes Negated(LaneView lanes) {
  Lanes result(lanes.begin(), lanes.end());
  for (Lane& lane : result) {
    if (lane.kind == Lane::Kind::kImmediate) lane.value ^= kSignBit;
    lane.negate = !lane.IsConstant() && !lane.negate;
  }
  return result;
}

Lanes Absolute(LaneView lanes) {
  Lanes result(lanes.begin(), lanes.end());
  for (Lane& lane : result) {
    if (lane.kind == Lane::Kind::kImmediate) lane.value &= ~kSignBit;
    lane.negate = false;
    lane.absolute = !lane.IsConstant();
  }
  return result;
}

Lanes NegatedInteger(LaneView lanes) {
  Lanes result(lanes.begin(), lanes.end());
  for (Lane& lane : result) {
    if (lane.kind == Lane::Kind::kImmediate) lane.value = 0 - lane.value;
    lane.negate = !lane.IsConstant() && !lane.negate;
  }
  return result;
}

Lane FloatLane(float value) { return Lane::Immediate(std::bit_cast<uint32_t>(value)); }

Lanes Emitter::NewTemps(size_t count) {
  Lanes lanes;
  while (lanes.size() < count) lanes.push_back(code.NewTemp());
  return lanes;
}

Lanes Emitter::WithoutModifiers(LaneView lanes) {
  Lanes result(lanes.begin(), lanes.end());
  for (size_t first = 0; first < lanes.size(); first += 4) {
    const LaneView part = lanes.slice(first, std::min<size_t>(4, lanes.size() - first));
    if (std::ranges::none_of(part, &Lane::HasModifier)) continue;
    const Lanes moved = Compute(Opcode::kMov, {part});
    for (size_t at = 0; at < part.size(); ++at) {
      if (part[at].HasModifier()) result[first + at] = moved[at];
    }
  }
  return result;
}

TempId Emitter::AsIndex(Lane lane) { return (lane.IsTemp() ? lane : ComputeShared(Opcode::kMov, {lane})).value; }

Operation& Emitter::Add(Opcode opcode, llvm::ArrayRef<Argument> arguments, uint32_t controls) {
  const OpcodeInfo& info = InfoOf(opcode);
  for (uint32_t position = info.destination_count; position < info.operand_count; ++position) {
    const Argument& source = arguments[position];
    if (std::ranges::none_of(source.lanes(), &Lane::HasModifier) || TakesModifiers(opcode, position)) continue;
    llvm::SmallVector<Argument, 8> plain(arguments.begin(), arguments.end());
    plain[position] = {source.shape, WithoutModifiers({source.storage.data(), source.count})};
    return Add(opcode, plain, controls);
  }
  const bool is_arithmetic = info.kind == OpcodeKind::kArithmetic;
  for (uint32_t position = 0; position < info.destination_count; ++position) {
    for (const Lane& lane : arguments[position].lanes()) {
      if (!lane.IsTemp()) continue;
      Temp& temp = code.temps[lane.value];
      temp.definition = static_cast<uint32_t>(code.operations.size());
      if (is_relaxed_ && is_arithmetic && info.TypeOf(0) == 'f' && info.TypeOf(info.operand_count - 1) == 'f')
        temp.precision = MinPrecision::kFloat16;
    }
  }
  return code.operations.emplace_back(
      Operation{opcode, controls, is_precise_ && is_arithmetic, {}, block_, code.AddArguments(arguments)});
}

Operation& Emitter::AddFlow(Opcode opcode, llvm::ArrayRef<Argument> arguments, uint32_t controls) {
  Operation& operation = Add(opcode, arguments, controls);
  ++block_;
  using enum Opcode;
  const bool ends_construct = opcode == kEndIf || opcode == kEndLoop || opcode == kEndSwitch;
  if (ends_construct || opcode == kElse || opcode == kCase || opcode == kDefault) {
    for (Shared& shared : shared_) {
      if (shared.depth == depth_) shared.opcode = kNop;
    }
  }
  if (ends_construct) --depth_;
  if (opcode == kIf || opcode == kLoop || opcode == kSwitch) ++depth_;
  return operation;
}

Lane Emitter::ComputeShared(Opcode opcode, std::initializer_list<Lane> sources, uint32_t destination) {
  std::array<Lane, 3> key{};
  std::ranges::copy(sources, key.begin());
  for (const Shared& shared : shared_) {
    if (shared.opcode == opcode && shared.sources == key) return shared.result;
  }
  llvm::SmallVector<Argument, 4> arguments(InfoOf(opcode).destination_count);
  const Lane result = code.NewTemp();
  arguments[destination] = Into(result);
  for (const Lane& source : sources) arguments.push_back(Lanewise(source));
  Add(opcode, arguments);
  shared_[shared_count_++ % shared_.size()] = {opcode, key, result, depth_};
  return result;
}

// A sine and a cosine, or a quotient and a remainder, of the same scalars take one instruction.
bool Emitter::ShareInstruction(Opcode opcode, llvm::ArrayRef<Argument> arguments, uint32_t destination) {
  constexpr size_t kReach = 16;
  const size_t size = code.operations.size();
  for (size_t index = size - 1; index > 0 && size - index < kReach && code.operations[index].block == block_; --index) {
    const std::span<Argument> other = code.ArgumentsOf(code.operations[index]);
    const auto same = [](const Argument& a, const Argument& b) { return std::ranges::equal(a.lanes(), b.lanes()); };
    if (code.operations[index].opcode != opcode || other[destination].count != 0 ||
        !std::ranges::equal(other.subspan(2), arguments.drop_front(2), same))
      continue;
    other[destination] = arguments[destination];
    return true;
  }
  return false;
}

Lanes Emitter::Compute(Opcode opcode, std::initializer_list<LaneView> sources, uint32_t destination) {
  size_t count = 1;
  for (const LaneView source : sources) count = std::max(count, source.size());
  const Lanes result = NewTemps(count);
  llvm::SmallVector<Argument, 6> arguments(InfoOf(opcode).destination_count);
  arguments[destination] = Into(result);
  for (const LaneView source : sources) {
    Argument& argument = arguments.emplace_back(Lanewise(source));
    for (size_t slot = argument.count; slot < count; ++slot) argument.storage[argument.count++] = source[0];
  }
  if (InfoOf(opcode).destination_count != 2 || count != 1 || !ShareInstruction(opcode, arguments, destination))
    Add(opcode, arguments);
  return result;
}

const Operation* Emitter::DefinedBy(const Lane& lane, Opcode opcode) const {
  if (!lane.IsTemp() || lane.absolute) return nullptr;
  const Operation& operation = code.operations[code.temps[lane.value].definition];
  return operation.opcode == opcode && !operation.Has(Control::kSaturate) ? &operation : nullptr;
}

Lane Emitter::SourceFor(const Lane& lane, uint32_t source) const {
  const Operation& operation = code.operations[code.temps[lane.value].definition];
  const uint32_t results = InfoOf(operation.opcode).destination_count;
  const std::span<const Argument> arguments = code.ArgumentsOf(operation);
  const std::span<const Lane> written = arguments[results - 1].lanes();
  return arguments[results + source].storage[std::ranges::find(written, lane.value, &Lane::value) - written.begin()];
}

// Whether a product is fused never depends on its other uses, so two shaders compute one expression alike.
Lanes Emitter::Fuse(Opcode multiply, Opcode fused, LaneView product, LaneView addend) {
  const Operation* operation = DefinedBy(product[0], multiply);
  if (operation == nullptr || operation->is_precise || is_precise_) return {};
  const std::span<const Lane> low = code.ArgumentsOf(*operation)[InfoOf(multiply).destination_count - 1].lanes();
  Lanes first;
  Lanes second;
  for (const Lane& lane : Broadcast(product, std::max(product.size(), addend.size()))) {
    if (DefinedBy(lane, multiply) != operation || lane.negate != product[0].negate ||
        std::ranges::count(low, lane.value, &Lane::value) == 0)
      return {};
    first.push_back(SourceFor(lane, 0));
    second.push_back(SourceFor(lane, 1));
  }
  if (product[0].negate) first = fused == Opcode::kMad ? Negated(first) : NegatedInteger(first);
  return Compute(fused, {first, second, addend});
}

Lanes Emitter::AddFloats(LaneView a, LaneView b) {
  Lanes sum = Fuse(Opcode::kMul, Opcode::kMad, a, b);
  if (sum.empty()) sum = Fuse(Opcode::kMul, Opcode::kMad, b, a);
  return sum.empty() ? Compute(Opcode::kAdd, {a, b}) : sum;
}

Lanes Emitter::AddIntegers(LaneView a, LaneView b) {
  Lanes sum = Fuse(Opcode::kIMul, Opcode::kIMad, a, b);
  if (sum.empty()) sum = Fuse(Opcode::kIMul, Opcode::kIMad, b, a);
  return sum.empty() ? Compute(Opcode::kIAdd, {a, b}) : sum;
}

Lanes Emitter::Saturate(LaneView lanes) {
  const Lanes result = NewTemps(lanes.size());
  Add(Opcode::kMov, {Into(result), Lanewise(lanes)}, Raw(Control::kSaturate));
  return result;
}

Lane Emitter::Dot(LaneView a, LaneView b) {
  constexpr std::array kOpcodeBySize = {Opcode::kDp2, Opcode::kDp3, Opcode::kDp4};
  const Lane result = code.NewTemp();
  Add(kOpcodeBySize[a.size() - 2], {Into(result), Vector(a), Vector(b)});
  return result;
}

Lanes Emitter::NewDouble() {
  const Lanes halves = NewTemps(2);
  code.temps[halves[0].value].pinned = 0;
  code.temps[halves[1].value].pinned = 1;
  return halves;
}

Lanes Emitter::AsDouble(LaneView halves) {
  const bool is_pair = halves[0].kind == halves[1].kind && halves[1].value == halves[0].value + 1;
  const bool in_temp = halves[0].IsTemp() && code.temps[halves[0].value].pinned == 0;
  const bool in_place =
      halves[0].kind == Lane::Kind::kPlace && halves[0].place == halves[1].place && halves[0].value % 2 == 0;
  if (is_pair && (in_temp || in_place)) return {halves[0], halves[1]};
  Lanes moved = NewDouble();
  Lanes plain(halves.begin(), halves.end());
  for (size_t half = 0; half < 2; ++half) plain[half].negate = plain[half].absolute = false;
  Add(Opcode::kMov, {Into(moved), Lanewise(plain)});
  code.temps[moved[1].value].group = moved[0].value;
  code.temps[moved[0].value].group_size = 4;
  for (size_t half = 0; half < 2; ++half) {
    moved[half].negate = halves[half].negate;
    moved[half].absolute = halves[half].absolute;
  }
  return moved;
}

Lanes Emitter::ComputeDoubles(Opcode opcode, std::initializer_list<LaneView> sources, uint32_t controls) {
  const OpcodeInfo& info = InfoOf(opcode);
  const auto width_of = [&](uint32_t position) { return info.TypeOf(position) == 'd' ? size_t{2} : size_t{1}; };
  size_t count = 1;
  for (uint32_t source = 0; source < sources.size(); ++source)
    count = std::max(count, sources.begin()[source].size() / width_of(source + 1));
  Lanes result;
  for (size_t element = 0; element < count; ++element) {
    llvm::SmallVector<Argument, 4> arguments = {Into(width_of(0) == 2 ? NewDouble() : NewTemps(1))};
    for (const LaneView source : sources) {
      const size_t width = width_of(static_cast<uint32_t>(arguments.size()));
      const LaneView lanes = source.slice((element * width) % source.size(), width);
      arguments.push_back(width == 2 ? Vector(AsDouble(lanes)) : Scalar(lanes[0]));
    }
    Add(opcode, arguments, controls);
    result.append(arguments[0].lanes().begin(), arguments[0].lanes().end());
  }
  return result;
}

}  // namespace irpass::dxbc::backend

// Values, composites and control flow.
#include "selector.h"

#include <irpass/ir/text.h>

namespace irpass::dxbc::backend {
namespace {

constexpr uint32_t kTrue = ~0U;

uint32_t TestControl(bool on_non_zero) { return on_non_zero ? Raw(Control::kNonZero) : 0; }

}  // namespace

Selector::Selector(Target& target, Shader& shader, Phase phase, Resources& resources, Interface& interface, Code& code)
    : target_(target),
      shader_(shader),
      phase_(phase),
      resources_(resources),
      interface_(interface),
      code_(code),
      e_(code),
      layout_(shader),
      values_(shader),
      lanes_(shader.scratch()),
      address_of_(shader),
      addresses_(1, Address{}, shader.scratch()) {
  const size_t expected = std::min(shader.value_count() / 2, limits::kDxbcOperands / 3);
  code.operations.reserve(expected);
  code.arguments.reserve(3 * expected);
  code.temps.reserve(3 * expected);
  lanes_.reserve(6 * expected);
}

void Selector::Run() {
  SurveyVariables();
  for (const Value value : shader_.Inside(shader_.entry_points()[0].function)) {
    if (target_.error) return;
    const Flags flags = shader_.FlagsOf(value);
    e_.SetFloatMode(Has(flags, Flags::kPrecise), Has(flags, Flags::kRelaxed) && target_.options.min_precision);
    if (HasLegalType(value)) Select(value);
    target_.OwnLimit(lanes_read_ + lanes_.size(), limits::kDxbcComponents, "components in all its instructions");
    target_.OwnLimit(code_.arguments.size(), limits::kDxbcOperands, "operands");
    if (target_.error) target_.error->message.insert(0, Locate(shader_, value));
  }
}

bool Selector::HasLegalType(Value value) {
  const Type type = shader_.TypeOf(value);
  if (type.IsPrimitive() && type.bits() != 32 && !type.IsBool() && type.scalar() != kF64) {
    target_.Fail("DXBC has no " + PrintType(shader_, type.scalar()) + "; its numbers are 32 bits wide, or f64");
  }
  if (type.IsDescribed())
    target_.OwnLimit(layout_.LaneCount(type), limits::kDxbcValueComponents, "components in one value");
  return !target_.error;
}

void Selector::Refuse(Value value) {
  const Op op = shader_.OpOf(value);
  if (op == Op::kForeign)
    return target_.Fail("DXBC cannot express Op" + std::string(NameOf(ForeignOp(shader_.ImmediateOf(value)).opcode)));
  if (op == Op::kCustom) {
    return target_.Fail("DXBC cannot express `" + std::string(shader_.OpNameOf(value)) +
                        "`: a pass must replace it first");
  }
  const Value typed =
      shader_.TypeOf(value).IsVoid() && shader_.OperandCount(value) != 0 ? shader_.Operand(value, 0) : value;
  target_.Fail("DXBC cannot express `" + std::string(InfoOf(op).name) + "` of " +
               PrintType(shader_, shader_.TypeOf(typed)));
}

void Selector::Define(Value value, LaneView lanes) {
  values_[value] = {static_cast<uint32_t>(lanes_.size()), static_cast<uint32_t>(lanes.size())};
  for (const Lane& lane : lanes) lanes_.push_back(lane);
}

void Selector::AppendConstant(Value constant, Lanes& lanes) {
  const Type type = shader_.TypeOf(constant);
  if (!HasLegalType(constant) || layout_.LaneCount(type) == 0) return;
  if (shader_.OpOf(constant) == Op::kComposite) {
    for (const Value element : shader_.Operands(constant)) AppendConstant(element, lanes);
  } else if (shader_.OpOf(constant) != Op::kConstant) {
    lanes.append(layout_.LaneCount(type), shader_.OpOf(constant) == Op::kZero ? Lane::Immediate(0) : Lane());
  } else {
    const uint64_t bits = shader_.BitsOf(constant);
    lanes.push_back(Lane::Immediate(type.IsBool() && bits != 0 ? kTrue : static_cast<uint32_t>(bits)));
    if (type.bits() == 64) lanes.push_back(Lane::Immediate(static_cast<uint32_t>(bits >> 32)));
  }
}

// It has the right number of lanes even after an error, so that callers need no checks.
Lanes Selector::LanesOf(Value value) {
  const Slice<Lane> slice = values_.Get(value);
  lanes_read_ += slice.size;
  if (!slice.empty()) return {lanes_.begin() + slice.offset, lanes_.begin() + slice.offset + slice.size};
  Lanes lanes;
  if (shader_.IsConstantOrUndef(value)) {
    AppendConstant(value, lanes);
  } else if (layout_.LaneCount(shader_.TypeOf(value)) != 0) {
    Refuse(value);
  }
  if (target_.error) lanes.resize(std::min(layout_.LaneCount(shader_.TypeOf(value)), 1U << 16));
  lanes_read_ += lanes.size();
  return lanes;
}

// Branches and selects test any word against zero themselves.
Selector::Test Selector::TestOf(Value condition) {
  const Op op = shader_.OpOf(condition);
  if (op == Op::kNot) return {OperandLanes(condition, 0), false};
  for (uint32_t side = 0; side < 2 && (op == Op::kIEq || op == Op::kINe); ++side) {
    if (shader_.SplatBits(shader_.Operand(condition, side)) == 0U)
      return {OperandLanes(condition, 1 - side), op == Op::kINe};
  }
  return {LanesOf(condition)};
}

void Selector::Select(Value value) {
  const Op op = shader_.OpOf(value);
  const Traits traits = TraitsOf(op);
  if (Has(traits, Traits::kStructural | Traits::kTerminator) || op == Op::kDemote) return SelectFlow(value);
  if (Has(traits, Traits::kIsAtomic)) return SelectAtomic(value);
  if (InfoOf(op).immediate == ImmediateKind::kImage) return SelectImage(value);
  switch (op) {
    case Op::kParam:
    case Op::kCombine:
    case Op::kImageOf:
      return;
    case Op::kVariable:
      return Bind(value, DeclareVariable(value));
    case Op::kAccess:
    case Op::kTexelPointer:
      return SelectAccess(value);
    case Op::kLoad:
      if (Has(shader_.TraitsOf(shader_.TypeOf(value)), TypeTraits::kOpaque)) return;
      return Define(value, Load(AccessedBy(value)));
    case Op::kStore: {
      const auto place = AccessedBy(value);
      return Store(place, OperandLanes(value, 1));
    }
    case Op::kArrayLength:
      return SelectArrayLength(value);
    case Op::kControlBarrier:
      if (shader_.SplatBits(shader_.Operand(value, 0)) == Raw(Scope::kSubgroup))
        return target_.Fail("DXBC cannot express a subgroup barrier");
      return SelectBarrier(shader_.Operand(value, 1), shader_.Operand(value, 2), true);
    case Op::kMemoryBarrier:
      return SelectBarrier(shader_.Operand(value, 0), shader_.Operand(value, 1), false);
    case Op::kCopy:
    case Op::kOpaque:
    case Op::kCopyLogical:
    case Op::kBitcast:
    case Op::kPackDouble:
    case Op::kUnpackDouble:
    case Op::kConstruct:
    case Op::kExtract:
    case Op::kInsert:
    case Op::kShuffle:
      return SelectComposite(value);
    case Op::kImageSize:
    case Op::kImageSizeLod:
    case Op::kImageLevels:
    case Op::kImageSamples:
    case Op::kImageLod:
      return SelectQuery(value, ViewOf(shader_.Operand(value, 0)));
    case Op::kInterpolateAtCentroid:
    case Op::kInterpolateAtSample:
    case Op::kInterpolateAtOffset:
      return SelectInterpolation(value);
    case Op::kEmitVertex:
    case Op::kEndPrimitive:
      return SelectEmit(value);
    default:
      const std::optional<Lanes> result =
          op < Op::kForeign && shader_.OperandCount(value) != 0 ? SelectArithmetic(value) : std::nullopt;
      return result ? Define(value, *result) : Refuse(value);
  }
}

void Selector::SelectComposite(Value value) {
  const Op op = shader_.OpOf(value);
  if (shader_.OperandCount(value) == 0) return;
  const Value source = shader_.Operand(value, 0);
  if (shader_.KindOf(shader_.TypeOf(value)) == TypeKind::kPointer && op == Op::kCopy) {
    Address address = AddressOf(source);
    address.subscript.non_uniform |= Has(shader_.FlagsOf(value), Flags::kNonUniform);
    return Bind(value, address);
  }
  const uint32_t immediate = shader_.ImmediateOf(value);
  const auto first_lane = [&] {
    return layout_.ElementOf({shader_.TypeOf(source)}, immediate, Packing::kTight).offset / 4;
  };
  if (const Slice<Lane> whole = values_.Get(source); op == Op::kExtract && !whole.empty()) {
    values_[value] = {whole.offset + first_lane(), layout_.LaneCount(shader_.TypeOf(value))};
    return;
  }

  Lanes lanes = LanesOf(source);
  if (op == Op::kConstruct || op == Op::kShuffle) {
    for (uint32_t index = 1; index < shader_.OperandCount(value); ++index) lanes.append(OperandLanes(value, index));
  }
  if (target_.error) return;
  if (op == Op::kExtract)
    return Define(value, LaneView(lanes).slice(first_lane(), layout_.LaneCount(shader_.TypeOf(value))));
  if (op == Op::kInsert) std::ranges::copy(OperandLanes(value, 1), lanes.begin() + first_lane());
  if (op == Op::kBitcast || op == Op::kUnpackDouble) lanes = e_.WithoutModifiers(lanes);
  if (op != Op::kShuffle) return Define(value, lanes);
  const uint32_t width = shader_.TypeOf(value).bits() == 64 ? 2 : 1;
  Lanes chosen;
  for (uint32_t lane = 0; lane < shader_.TypeOf(value).lanes() * width; ++lane) {
    chosen.push_back(lanes[(Swizzle(immediate)[lane / width] * width) + (lane % width)]);
  }
  Define(value, chosen);
}

void Selector::SelectEmit(Value value) {
  const bool cuts = shader_.OpOf(value) == Op::kEndPrimitive;
  const auto stream = static_cast<uint32_t>(
      shader_.OperandCount(value) != 0 ? shader_.SplatBits(shader_.Operand(value, 0)).value_or(4) : 0);
  target_.Limit(uint64_t{stream} + 1, 4, "geometry streams");
  if (!target_.Is(ProgramType::kGeometry)) return Refuse(value);
  if (stream != 0) target_.NeedModel({5, 0}, "a second geometry stream");
  if (!target_.version.AtLeast(5, 0)) {
    e_.AddFlow(cuts ? Opcode::kCut : Opcode::kEmit);
    return;
  }
  const Lane place = code_.LaneOf({.type = OperandType::kStream, .index_count = 1, .indices = {stream}}, 0);
  e_.AddFlow(cuts ? Opcode::kCutStream : Opcode::kEmitStream, Whole(place));
}

// Without a jump, a loop's parameters get their values on entry.
void Selector::CopyToParams(Value label, Value jump) {
  llvm::SmallVector<Argument, 8> pairs;
  uint32_t index = 0;
  for (const Value param : shader_.Params(label)) {
    target_.OwnLimit(pairs.size(), limits::kDxbcOperands, "operands");
    if (target_.error) return;
    const Lanes sources = jump ? OperandLanes(jump, index++) : OperandLanes(param, 0);
    const Lanes targets = LanesOf(param);
    for (size_t first = 0; first < targets.size() && !target_.error; first += 4) {
      const size_t count = std::min<size_t>(4, targets.size() - first);
      pairs.append({Into(LaneView(targets).slice(first, count)), Lanewise(LaneView(sources).slice(first, count))});
    }
  }
  if (!pairs.empty()) e_.Add(kParallelCopy, pairs);
}

void Selector::SelectJump(Value jump) {
  const Value label = shader_.Target(jump);
  CopyToParams(label, jump);
  if (shader_.OpOf(label) != Op::kLoop) {
    if (shader_.OpOf(shader_.OpenerOf(label)) != Op::kIf) e_.AddFlow(Opcode::kBreak);
    return;
  }
  llvm::SmallVector<Argument, 8> carried;
  for (const Value param : shader_.Params(label)) {
    for (const Lane& lane : LanesOf(param)) carried.emplace_back(Argument::Shape::kHidden, lane);
  }
  e_.AddFlow(Opcode::kContinue, carried);
}

void Selector::OpenConstruct(Value opener) {
  constexpr uint32_t kMaxNesting = 64;
  target_.Limit(++depth_, kMaxNesting, "levels of nested control flow");
  for (const Value label : {opener, shader_.EndOf(opener)}) {
    for (const Value param : shader_.Params(label)) {
      if (Has(shader_.TraitsOf(shader_.TypeOf(param)), TypeTraits::kOpaque | TypeTraits::kPointer))
        return Refuse(param);
      target_.OwnLimit(lanes_.size(), limits::kDxbcComponents, "components in all its instructions");
      if (!HasLegalType(param)) return;
      const Lanes temps = e_.NewTemps(layout_.LaneCount(shader_.TypeOf(param)));
      for (const Lane& lane : temps) code_.temps[lane.value].loop = label == opener ? e_.block() : 0;
      Define(param, temps);
    }
  }
  if (shader_.OpOf(opener) == Op::kIf) {
    const Test test = TestOf(shader_.Operand(opener, 0));
    e_.AddFlow(Opcode::kIf, Scalar(test.lanes[0]), TestControl(test.on_non_zero));
  } else if (shader_.OpOf(opener) == Op::kSwitch) {
    e_.AddFlow(Opcode::kSwitch, Scalar(OperandLanes(opener, 0)[0]));
  } else {
    // A block is a loop that is always left.
    CopyToParams(opener, {});
    e_.AddFlow(Opcode::kLoop);
  }
}

void Selector::SelectFlow(Value value) {
  const Op op = shader_.OpOf(value);
  if (Has(TraitsOf(op), Traits::kOpens)) return OpenConstruct(value);
  if (op == Op::kJump) return SelectJump(value);
  if (op == Op::kElse) {
    e_.AddFlow(Opcode::kElse);
  } else if (op == Op::kCase) {
    for (const Value constant : shader_.CaseValues(value)) e_.AddFlow(Opcode::kCase, Scalar(LanesOf(constant)[0]));
    if (shader_.CaseValues(value).empty()) e_.AddFlow(Opcode::kDefault);
  } else if (op == Op::kEnd) {
    --depth_;
    const Op opener = shader_.OpOf(shader_.OpenerOf(value));
    const Opcode breakable = opener == Op::kSwitch ? Opcode::kEndSwitch : Opcode::kEndLoop;
    e_.AddFlow(opener == Op::kIf ? Opcode::kEndIf : breakable);
  } else {
    // A discarded pixel runs on as a helper, so stopping it takes a return as well.
    if (op != Op::kReturn && op != Op::kUnreachable) {
      if (!target_.Is(ProgramType::kPixel)) return Refuse(value);
      e_.AddFlow(Opcode::kDiscard, Scalar(Lane::Immediate(kTrue)), TestControl(true));
    }
    if (op != Op::kDemote) e_.AddFlow(Opcode::kRet);
  }
}

}  // namespace irpass::dxbc::backend

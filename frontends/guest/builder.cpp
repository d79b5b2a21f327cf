#include <irpass/frontends/guest.h>

#include <irpass/ir/text.h>
#include <irpass/ir/validate.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/run.h>

#include "blocks.h"
#include "graph.h"
#include "layout.h"
#include "registers.h"
#include "structure.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>

#include <algorithm>
#include <numeric>

namespace irpass {
namespace {

using guest::Branch;
using guest::Cell;

PassResult ToTypedSsa(PassContext& context) {
  for (const Pass* pass : {&passes::kPromoteVariables, &passes::kSimplify, &passes::kRemoveDeadCode,
                           &passes::kTypeParams, &passes::kRemoveDeadCode}) {
    if (PassResult result = context.Run(*pass); !result) return result;
  }
  return true;
}

Status CheckLocations(const Shader& shader, const EntryPoint& entry) {
  llvm::SmallDenseSet<std::tuple<uint32_t, uint32_t, uint32_t, uint32_t>, 32> taken;
  for (const Value variable : entry.variables) {
    const auto number = [&](Decoration kind) { return shader.Find(variable, kind).value_or(0); };
    const std::optional<uint32_t> location = shader.Find(variable, Decoration::kLocation);
    const Storage storage = shader.StorageOf(variable);
    if (location &&
        !taken.insert({Raw(storage), *location, number(Decoration::kComponent), number(Decoration::kIndex)}).second) {
      return Error{(storage == Storage::kInput ? "input " : "output ") + std::to_string(*location) +
                   " is used with two types: keep to one, and cast its values"};
    }
  }
  return {};
}

constexpr Pass kToTypedSsa{.name = "guest", .run = ToTypedSsa};

}  // namespace

GuestBuilder::GuestBuilder(Shader& shader, Stage stage)
    : Builder(shader), recording_(std::make_unique<guest::Recording>()) {
  shader.Clear();
  EntryPoint& entry = shader.entry_points().emplace_back(EntryPoint{stage, "main", OpenFunction(kVoid)});
  if (stage == Stage::kFragment) entry.modes.push_back({ExecutionMode::kOriginUpperLeft});
  if (stage == Stage::kGLCompute) entry.modes.push_back({ExecutionMode::kLocalSize, {1, 1, 1}});
  SetAddress(std::nullopt);
}

GuestBuilder::~GuestBuilder() = default;

bool GuestBuilder::Check(bool holds, const char* rule) {
  if (!holds && recording_->status) {
    recording_->status =
        Error{(recording_->address ? "address " + SpellAddress(*recording_->address) + ": " : "") + rule};
  }
  return holds;
}

// Zero after an error.
uint32_t GuestBuilder::WordsIn(Type type, uint64_t first) {
  const uint32_t bits = type.IsPrimitive() && !type.IsSignedInt() ? type.bits() * type.lanes() : 0;
  const bool fits = Check(bits != 0 && bits % 32 == 0 && bits <= 128,
                          "registers hold floats and signless integers of 32, 64, 96 or 128 bits") &&
                    Check(first + (bits / 32) <= kMaxGuestRegisters, "registers are numbered below 65536");
  return fits ? bits / 32 : 0;
}

Value GuestBuilder::Read(Reg reg, Type type) {
  const uint32_t count = WordsIn(type, reg.number);
  if (count == 0) return shader().Undef(type);
  if (count == 1) return Emit(Op::kLoad, type, Values(), Cell::Of(reg).immediate());
  const Type words = type.bits() == 32 ? type : kI32.WithLanes(count);
  llvm::SmallVector<Value, kMaxLanes> lanes;
  for (uint32_t lane = 0; lane < count; ++lane) lanes.push_back(Read(Reg{reg.number + lane}, words.scalar()));
  const Value joined = Construct(words, lanes);
  return words == type ? joined : Bitcast(type, joined);
}

void GuestBuilder::Write(Reg reg, Value value) {
  const Type type = shader().TypeOf(value);
  const uint32_t count = WordsIn(type, reg.number);
  if (count == 1) {
    Emit(Op::kStore, kVoid, {value}, Cell::Of(reg).immediate());
  } else if (count > 1) {
    const Value words = type.bits() == 32 ? value : Bitcast(kI32.WithLanes(count), value);
    for (uint32_t lane = 0; lane < count; ++lane) Write(Reg{reg.number + lane}, Extract(words, lane));
  }
}

Value GuestBuilder::Read(Pred pred) {
  if (!Check(pred.number < kMaxGuestRegisters, "predicates are numbered below 65536")) return shader().Undef(kBool);
  return Emit(Op::kLoad, kBool, Values(), Cell::Of(pred).immediate());
}

void GuestBuilder::Write(Pred pred, Value value) {
  if (Check(pred.number < kMaxGuestRegisters, "predicates are numbered below 65536") &&
      Check(shader().TypeOf(value) == kBool, "a predicate holds a bool")) {
    Emit(Op::kStore, kVoid, {value}, Cell::Of(pred).immediate());
  }
}

bool GuestBuilder::AddRange(RegRange range, Type type) {
  if (range.count == 0) return false;
  const uint32_t count = WordsIn(type, uint64_t{range.first.number} + range.count - 1);
  if (!Check(count == 1, "an indexed register holds 32 bits")) return false;
  recording_->ranges.push_back(range);
  return true;
}

Value GuestBuilder::Read(RegRange range, Value index, Type type) {
  if (!AddRange(range, type)) return shader().Zero(type);
  const Value zero = shader().Int(0);
  const Value is_inside = ULt(index, shader().Int(range.count));
  const Value word = Emit(Op::kLoad, kI32, {Select(is_inside, index, zero)}, Cell::Of(range.first).immediate());
  const Value bits = Select(is_inside, word, zero);
  return type == kI32 ? bits : Bitcast(type, bits);
}

void GuestBuilder::Write(RegRange range, Value index, Value value) {
  if (!AddRange(range, shader().TypeOf(value))) return;
  If(ULt(index, shader().Int(range.count)),
     [&] { Emit(Op::kStore, kVoid, {value, index}, Cell::Of(range.first).immediate()); });
}

Value GuestBuilder::Position() {
  Check(cursor() == shader().EndOf(entry().function), "a label or a hint stands inside a construct");
  return shader().Previous(cursor());
}

void GuestBuilder::At(uint32_t address) {
  recording_->address = address;
  SetAddress(address);
  Bind(address);
}

Label GuestBuilder::NewLabel() {
  Label label(0);
  label.key_ = uint64_t{UINT32_MAX} + ++recording_->own_labels;
  return label;
}

void GuestBuilder::Bind(Label label) { recording_->places.push_back({label, Position()}); }

void GuestBuilder::ReconvergeAt(Label label) { recording_->hints.push_back({label, Position()}); }

void GuestBuilder::Goto(Label label) {
  Emit(Op::kUnreachable, kVoid, Values(), recording_->Add({Branch::Kind::kGoto, label}));
}

void GuestBuilder::GotoIf(Value condition, Label label) {
  If(condition, [&] { Goto(label); });
}

void GuestBuilder::GotoIndirect(Value address, std::span<const uint32_t> targets) {
  const std::vector<Label> labels(targets.begin(), targets.end());
  Dispatch(address, targets, labels);
}

void GuestBuilder::GotoTable(Value index, std::span<const Label> targets) {
  std::vector<uint32_t> indices(targets.size());
  std::iota(indices.begin(), indices.end(), 0);
  Dispatch(index, indices, targets);
}

// One case for each target, so that none becomes a merge by being listed twice.
void GuestBuilder::Dispatch(Value selector, std::span<const uint32_t> values, std::span<const Label> targets) {
  if (!Check(!targets.empty(), "an indirect branch has no target") ||
      !Check(shader().TypeOf(selector) == kI32, "an indirect branch goes by an i32")) {
    return;
  }
  std::vector<uint32_t> order(targets.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t at) { return std::pair(targets[at].key(), values[at]); });

  const Value branch = OpenSwitch(selector);
  Value arm = branch;
  llvm::SmallVector<Value, 4> listed;
  for (size_t at = 0; at < order.size(); ++at) {
    const Label target = targets[order[at]];
    const Value value = shader().Int(values[order[at]]);
    if (target.key() != targets.back().key() && (listed.empty() || listed.back() != value)) listed.push_back(value);
    if (at + 1 < order.size() && targets[order[at + 1]].key() == target.key()) continue;
    arm = shader().InsertCase(arm, listed);
    listed.clear();
    MoveIntoArm(arm);
    Goto(target);
  }
  MoveAfter(shader().EndOf(branch));
  SetAddress(recording_->address);
  Unreachable();
}

void GuestBuilder::Call(Label start, std::optional<Label> stop) {
  Emit(Op::kUnreachable, kVoid, Values(), recording_->Add({Branch::Kind::kCall, start, stop}));
}

void GuestBuilder::ReturnFromCall() {
  Emit(Op::kUnreachable, kVoid, Values(), recording_->Add({Branch::Kind::kReturn}));
}

Status GuestBuilder::Finish() {
  Position();
  if (!recording_->status) return recording_->status;
  Exit();
  recording_->status = Error{"Finish has been called already"};

  if (Status status = CheckLocations(shader(), entry()); !status) return status;
  const Value function = entry().function;
  Result<guest::Blocks> blocks = guest::CutIntoBlocks(shader(), function, *recording_);
  if (!blocks) return blocks.error();
  if (Status status = guest::LowerRegisters(shader(), *blocks, recording_->ranges); !status) return status;
  Result<guest::Graph> graph = guest::BuildGraph(shader(), *blocks, *recording_);
  if (!graph) return graph.error();
  guest::Structure(shader(), *blocks, *graph, guest::PlanLayout(*graph));

  if (const std::optional<Violation> violation = Validate(shader())) {
    return Error{Locate(shader(), violation->where) + violation->message};
  }
  const PassResult result = RunPass(kToTypedSsa, shader());
  return result ? Status() : result.error();
}

}  // namespace irpass

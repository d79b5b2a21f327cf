// Operands, modifiers, and what each instruction needs of the stage and the declarations.
#include "rules.h"

#include <algorithm>
#include <bit>

namespace irpass::dxbc::validate {
namespace {

using enum Opcode;

bool IsImmediate(const Operand& operand) {
  return operand.type == OperandType::kImmediate32 || operand.type == OperandType::kImmediate64;
}
bool IsMove(Opcode opcode) { return opcode == kMov || opcode == kMovC || opcode == kDMov || opcode == kDMovC; }
bool IsFloatLetter(char letter) { return letter == 'f' || letter == 'd'; }

Dimension DimensionOf(const Binding& view) {
  if (view.opcode == kDclResourceRaw || view.opcode == kDclUavRaw) return Dimension::kRawBuffer;
  if (view.opcode == kDclResourceStructured || view.opcode == kDclUavStructured) return Dimension::kStructuredBuffer;
  return static_cast<Dimension>(Field(view.controls, 11, Instruction::ModeBits(view.opcode)));
}

class InstructionRules {
 public:
  InstructionRules(Check& check, const Declared& declared, const Instruction& instruction)
      : check_(check), declared_(declared), in_(instruction), info_(instruction.info()), opcode_(instruction.opcode) {}

  void Run() {
    CheckOpcode();
    CheckRepeatedDimension();
    for (uint32_t position = 0; position < info_.operand_count; ++position) {
      const Operand& operand = in_.operands[position];
      position < info_.destination_count ? CheckDestination(operand, position) : CheckSource(operand, position);
      CheckLanes(operand, position);
      CheckRegister(operand);
      CheckPrecision(operand, position);
    }
    CheckMemory();
  }

 private:
  void CheckOpcode() {
    const bool is_arithmetic = info_.kind == OpcodeKind::kArithmetic;
    if (is_arithmetic || info_.kind == OpcodeKind::kImage || info_.kind == OpcodeKind::kMemory) {
      check_.That(in_.precise_mask() == 0 || declared_.HasFlag(Control::kRefactoringAllowed),
                  "without the refactoring flag, the precise mask is forbidden");
    }
    if (is_arithmetic && in_.Has(Control::kSaturate))
      check_.That(IsFloatLetter(info_.TypeOf(0)) || IsMove(opcode_), "only float results can be saturated");
    if (info_.signature.find('d') != std::string_view::npos)
      check_.That(declared_.HasFlag(Control::kDoubles), "doubles must be declared in the global flags");
    const bool uses_quad = opcode_ == kSample || opcode_ == kSampleB || opcode_ == kSampleC || opcode_ == kLod ||
                           opcode_ == kSampleClS || opcode_ == kSampleBClS || opcode_ == kSampleCClS ||
                           opcode_ == kDiscard || opcode_ == kDerivRtx || opcode_ == kDerivRty ||
                           (opcode_ >= kDerivRtxCoarse && opcode_ <= kDerivRtyFine);
    check_.That(!uses_quad || declared_.Is(ProgramType::kPixel), "only a pixel shader has derivatives and discard");
    check_.That((opcode_ != kEmit && opcode_ != kCut && opcode_ != kEmitThenCut) || !declared_.has_streams,
                "once streams are declared, emits and cuts must name one");
    if (opcode_ == kSync && !declared_.Is(ProgramType::kCompute))
      check_.That(in_.controls == Raw(Control::kSyncUavGlobal), "graphics stages have only sync_uglobal");
    const bool is_shift = opcode_ == kIShl || opcode_ == kIShr || opcode_ == kUShr;
    if (is_shift && declared_.version.major < 5) {
      const Operand& count = in_.operands[2];
      for (uint32_t lane = 0, first = 4; lane < 4 && count.selection != Selection::kScalar; ++lane) {
        if (((in_.operands[0].mask >> lane) & 1) == 0) continue;
        first = std::min(first, lane);
        check_.That(
            IsImmediate(count) ? count.values[lane] == count.values[first] : count.Lane(lane) == count.Lane(first),
            "in model 4 one shift count serves all lanes");
      }
    }
  }

  void CheckDestination(const Operand& operand, uint32_t position) {
    using enum OperandType;
    const bool is_memory = info_.TypeOf(position) == 'r';
    check_.That(is_memory ? operand.type == kUav || operand.type == kSharedMemory
                          : operand.type == kTemp || operand.type == kIndexableTemp || operand.type == kNull ||
                                IsOutput(operand.type),
                "this register cannot be written");
    check_.That(operand.selection != Selection::kSwizzle && operand.selection != Selection::kSelect,
                "a destination has a mask");
    check_.That(!operand.negate && !operand.absolute, "a destination has no modifiers");
    if (is_memory && info_.kind == OpcodeKind::kAtomic)
      check_.That(operand.selection == Selection::kNoLanes, "an atomic's memory has no components");
    if (info_.TypeOf(position) == 'd')
      check_.That(operand.mask == 0x3 || operand.mask == 0xC || operand.mask == 0xF,
                  "a double's mask is xy, zw or xyzw");
  }

  void CheckSource(const Operand& operand, uint32_t position) {
    const char letter = info_.TypeOf(position);
    check_.That(!IsOutput(operand.type), "an output cannot be read");
    const bool is_address = info_.kind == OpcodeKind::kMemory && letter == 'u';
    if (info_.kind == OpcodeKind::kTest || opcode_ == kSwitch || is_address) {
      if (letter != 'r')
        check_.That(operand.selection == Selection::kSelect || operand.selection == Selection::kScalar,
                    "conditions, selectors and addresses are one lane");
    }
    if (letter == 'd' && operand.selection == Selection::kSwizzle) {
      const auto is_pair = [&](uint32_t lane) {
        return operand.Lane(lane) % 2 == 0 && operand.Lane(lane + 1) == operand.Lane(lane) + 1;
      };
      check_.That(is_pair(0) && is_pair(2), "a double's swizzle is xyzw, xyxy, zwxy or zwzw");
    }
    if (!operand.negate && !operand.absolute) return;
    // fxc puts modifiers on the floats that sampling takes, too.
    const bool takes_both = IsFloatLetter(letter) || (IsMove(opcode_) && letter != 'u');
    const bool negates = opcode_ == kIAdd || opcode_ == kIMad || opcode_ == kIMul || opcode_ == kIMin ||
                         opcode_ == kIMax || opcode_ == kIToF || opcode_ == kF16ToF32;
    check_.That(takes_both || (negates && !operand.absolute), "this operand takes no such modifier");
  }

  void CheckLanes(const Operand& operand, uint32_t position) {
    using enum OperandType;
    // A gather's sampler selects the channel.
    const bool is_gather = info_.name.starts_with("gather4");
    if ((operand.type == kSampler && !is_gather) || operand.type == kLabel || operand.type == kStream ||
        operand.type == kNull)
      check_.That(operand.selection == Selection::kNoLanes, "samplers, labels, streams and null have no components");
    if (position < info_.destination_count || info_.kind != OpcodeKind::kArithmetic) return;
    const bool takes_scalar =
        position == 2 && (opcode_ == kIShl || opcode_ == kIShr || opcode_ == kUShr || opcode_ == kEvalSampleIndex);
    const Operand& result = in_.operands[0];
    if (takes_scalar || info_.TypeOf(0) == 'd' || result.selection != Selection::kMask ||
        std::popcount(result.mask) < 2)
      return;
    check_.That(operand.type == kImmediate32 ? operand.selection != Selection::kScalar
                                             : operand.selection != Selection::kSelect,
                "a result of several lanes needs swizzles, and immediates of four values");
  }

  void CheckRepeatedDimension() {
    if (in_.dimension == Dimension::kUnknown) return;
    check_.That(!declared_.version.AtLeast(5, 1), "model 5.1 does not repeat a view's dimension on instructions");
    check_.That(declared_.version.AtLeast(5, 0), "model 4 does not repeat a view's dimension on instructions");
    for (uint32_t position = 0; position < info_.operand_count; ++position) {
      const Operand& operand = in_.operands[position];
      if ((operand.type != OperandType::kResource && operand.type != OperandType::kUav) || operand.IsRelative())
        continue;
      const Binding* view = declared_.Find(operand);
      check_.That(view == nullptr || DimensionOf(*view) == in_.dimension,
                  "the dimension must be that of the view's declaration");
    }
  }

  void CheckPrecision(const Operand& operand, uint32_t position) {
    if (operand.precision == MinPrecision::kDefault) return;
    check_.That(declared_.HasFlag(Control::kMinimumPrecision),
                "minimum precision must be declared in the global flags");
    check_.That(info_.TypeOf(position) != 'd' && info_.kind != OpcodeKind::kAtomic,
                "doubles and atomics have no minimum precision");
  }

  void CheckInterface(const Operand& operand) {
    const uint32_t last = std::max(operand.index_count, uint8_t{1}) - 1;
    const uint32_t number = operand.index_count != 0 ? operand.values[last] : 0;
    if (!check_.That(number < 32, "there are 32 input and output registers")) return;
    if (operand.relative[last] != nullptr) {
      const auto holds = [&](const IndexRange& range) {
        return range.type == operand.type && number - range.first < range.count;
      };
      check_.That(std::ranges::any_of(declared_.phase.ranges, holds),
                  "indexing inputs or outputs needs an index range that holds the base");
      return;
    }
    uint32_t lanes = 0;
    for (uint32_t stream = 0; stream < 4; ++stream)
      lanes |= declared_.phase.lanes[Raw(operand.type)][(32 * stream) + number];
    const bool is_written = operand.selection == Selection::kMask;
    check_.That(is_written ? (operand.mask & ~lanes) == 0 : lanes != 0,
                "inputs and outputs must be declared, in each phase that uses them");
  }

  void CheckRegister(const Operand& operand) {
    using enum OperandType;
    for (const Operand* index : operand.relative) {
      if (index == nullptr) continue;
      check_.That(index->type == kTemp && index->selection == Selection::kSelect && !index->negate && !index->absolute,
                  "a relative index is one lane of an r#");
      CheckRegister(*index);
    }
    if (IsInterface(operand.type)) return CheckInterface(operand);
    if (operand.type == kTemp) check_.That(operand.values[0] < declared_.phase.temps, "temps must be declared");
    if (operand.type == kImmediateConstantBuffer)
      check_.That(declared_.has_table, "the immediate buffer must be declared");
    const bool is_bound = (operand.type >= kSampler && operand.type <= kConstantBuffer) || operand.type == kUav;
    if (!is_bound && operand.type != kSharedMemory && operand.type != kIndexableTemp) return;
    const Binding* binding = declared_.Find(operand);
    // Class linkage indexes whatever is bound.
    if (operand.relative[0] != nullptr && declared_.has_interfaces) return;
    if (!check_.That(binding != nullptr && operand.relative[0] == nullptr,
                     "buffers, views, samplers and x# must be declared, and named by a constant"))
      return;
    if (operand.type == kIndexableTemp) {
      check_.That(opcode_ == kMov && in_.operands[0].type != in_.operands[1].type,
                  "x# is touched only by mov, on one side at a time");
      check_.That(operand.relative[1] != nullptr || operand.values[1] < binding->size,
                  "a constant index must be inside its x#");
    }
    if (is_bound && declared_.version.AtLeast(5, 1) && operand.relative[1] == nullptr) {
      // fxc itself writes constant registers past the end of a range.
      check_.That(operand.values[1] >= binding->first,
                  "a use gives the absolute register, which cannot be below its range");
    }
    if (operand.type == kConstantBuffer && operand.relative[declared_.version.AtLeast(5, 1) ? 2 : 1] != nullptr) {
      check_.That((binding->controls & Raw(Control::kDynamicallyIndexed)) != 0,
                  "a constant buffer that is indexed at run time must be declared so");
    }
  }

  void CheckMemory() {
    const uint32_t mask = in_.operands[0].mask;
    if (opcode_ == kStoreRaw || opcode_ == kStoreStructured)
      check_.That(mask != 0 && (mask & (mask + 1)) == 0, "a raw store's mask is x, xy, xyz or xyzw");
    if (opcode_ == kStoreUavTyped) check_.That(mask == 0xF, "a typed store's mask is xyzw");
    if (info_.kind != OpcodeKind::kMemory) return;
    const bool is_store = info_.TypeOf(0) == 'r';
    const uint32_t last = info_.operand_count - 1;
    const Binding* buffer = declared_.Find(in_.operands[is_store ? 0 : last]);
    if (buffer == nullptr) return;
    check_.That(
        buffer->type != OperandType::kUav || in_.operands[is_store ? last : 0].precision == MinPrecision::kDefault,
        "the data of a raw or structured UAV has no minimum precision");
    const bool is_raw =
        buffer->opcode == kDclUavRaw || buffer->opcode == kDclResourceRaw || buffer->opcode == kDclSharedRaw;
    check_.That(is_raw == (opcode_ == kLdRaw || opcode_ == kLdRawS || opcode_ == kStoreRaw),
                "raw and structured accesses need buffers of their own kind");
  }

  Check& check_;
  const Declared& declared_;
  const Instruction& in_;
  const OpcodeInfo& info_;
  Opcode opcode_;
};

}  // namespace

void CheckInstruction(Check& check, const Declared& declared, const Instruction& instruction) {
  InstructionRules(check, declared, instruction).Run();
}

}  // namespace irpass::dxbc::validate

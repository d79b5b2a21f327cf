// Starts from what has an effect, marks the lanes and the constructs that it needs, and removes the rest. So values
// that only feed each other round a loop go too.
#include <irpass/ir/control_flow.h>
#include <irpass/passes/alias.h>
#include <irpass/passes/builtin.h>

#include <llvm/ADT/SmallVector.h>

namespace irpass {
namespace {

using LaneMask = uint8_t;
constexpr LaneMask kWhole = 0xF;

// A loop that only waits for another invocation's write must stay, and so must the read that it waits with.
bool MayAwaitOthers(const Shader& shader, Value read) {
  if (shader.OpOf(read) == Op::kImageRead) {
    if (Has(shader.ImmediateOf<ImageOptions>(read), ImageOptions::kVolatile | ImageOptions::kVisible)) return true;
    read = RootOf(shader, shader.Operand(read, 0));
    if (shader.OpOf(read) != Op::kLoad) return true;
  }
  return shader.OpOf(read) == Op::kLoad && IsCoherent(shader, RootOf(shader, shader.Operand(read, 0)));
}

class DeadCodeRemover {
 public:
  explicit DeadCodeRemover(Shader& shader) : shader_(shader), notes_(shader), jumps_(shader), work_(shader.scratch()) {}

  bool Run() {
    FindGlobalRoots();
    FindRoots();
    while (!work_.empty()) {
      const Value value = work_.back();
      work_.pop_back();
      Spread(value);
    }
    Sweep();
    return changed_;
  }

 private:
  struct Note {
    Value owner{};  // the marker of its arm, or a parameter's label
    // A parameter's index. From a variable, a list through the stores that matter only if it is read.
    uint32_t link = 0;
    LaneMask needed = 0;
  };

  bool IsUnobservable(Value value) const {
    if (shader_.OpOf(value) != Op::kVariable) return false;
    return shader_.StorageOf(value) == Storage::kFunction || shader_.StorageOf(value) == Storage::kPrivate;
  }

  void FindGlobalRoots() {
    for (const Value global : shader_.Globals()) {
      const bool is_shared = shader_.OpOf(global) == Op::kVariable && shader_.StorageOf(global) == Storage::kWorkgroup;
      if (!IsUnobservable(global) && !is_shared) Need(global);
    }
  }

  void FindRoots() {
    Value arm;
    Value label;
    uint32_t param_count = 0;
    Value end_of_loops;  // of the outermost loop that is open
    for (const Value value : shader_.Code()) {
      const Op op = shader_.OpOf(value);
      const Traits traits = shader_.TraitsOf(value);
      Note& note = notes_[value];
      note.owner = arm;
      if (Has(traits, Traits::kStructural)) {
        label = value;
        param_count = 0;
        if (op == Op::kLoop && !end_of_loops) end_of_loops = shader_.EndOf(value);
        if (value == end_of_loops) end_of_loops = {};
        arm = op == Op::kEnd ? notes_[shader_.OpenerOf(value)].owner : value;
        // Removing a construct that nothing leaves would lead on to code that assumes so.
        if (op == Op::kEnd && !jumps_.Any(value)) Need(shader_.OpenerOf(value));
      } else if (op == Op::kParam) {
        note.owner = label;
        note.link = param_count++;
        if (shader_.OpOf(label) == Op::kFunction) Need(value);
      } else if (op == Op::kJump) {
        jumps_.Add(value);
      } else if (Has(traits, Traits::kWrites) || (op == Op::kLoad && !IsPlainAccess(shader_, value))) {
        NoteEffect(value);
      } else if (end_of_loops && Has(traits, Traits::kReads) && MayAwaitOthers(shader_, value)) {
        Need(value);
      }
    }
  }

  void NoteEffect(Value value) {
    const bool is_plain_store = shader_.OpOf(value) == Op::kStore && IsPlainAccess(shader_, value);
    const Value root = is_plain_store ? RootOf(shader_, shader_.Operand(value, 0)) : Value();
    if (!IsUnobservable(root)) return Need(value);
    notes_[value].link = std::exchange(notes_[root].link, value.index());
  }

  void Need(Value value, LaneMask lanes = kWhole) {
    LaneMask& needed = notes_[value].needed;
    if ((lanes & ~needed) == 0) return;
    needed |= lanes;
    if (!shader_.Is(value, Traits::kInterned)) work_.push_back(value);
  }

  void Spread(Value value) {
    const Note note = notes_[value];
    const Op op = shader_.OpOf(value);
    if (note.owner) Need(shader_.OpenerOf(note.owner));
    if (op == Op::kJump) return;
    if (op == Op::kParam) {
      if (shader_.OperandCount(value) != 0) Need(shader_.Operand(value, 0), note.needed);
      for (const Value jump : jumps_.To(note.owner)) Need(shader_.Operand(jump, note.link), note.needed);
      return;
    }
    if (op == Op::kVariable) {
      for (Value store(note.link); store; store = Value(notes_[store].link)) Need(store);
    } else if (Has(TraitsOf(op), Traits::kOpens)) {
      Value marker = value;
      do {
        for (const Value jump : jumps_.To(marker)) Need(jump);
        marker = shader_.NextMarker(marker);
      } while (marker != value);
    }
    SpreadToOperands(value, note.needed);
  }

  void SpreadToOperands(Value value, LaneMask needed) {
    const Op op = shader_.OpOf(value);
    const Values operands = shader_.ResolveOperands(value);
    const Type type = shader_.TypeOf(value);
    const uint32_t immediate = shader_.ImmediateOf(value);
    const auto need_lanes = [&](Value operand, uint32_t lanes) {
      const uint32_t width = shader_.TypeOf(operand).lanes();
      lanes &= (1U << width) - 1;
      Need(operand, width == 1 && lanes != 0 ? kWhole : static_cast<LaneMask>(lanes));
    };

    if (op == Op::kExtract && shader_.TypeOf(operands[0]).IsVector()) return need_lanes(operands[0], 1U << immediate);
    if (type.IsVector() && op == Op::kInsert) {
      need_lanes(operands[0], needed & ~(1U << immediate));
      return need_lanes(operands[1], needed >> immediate);
    }
    if (type.IsVector() && (op == Op::kConstruct || op == Op::kShuffle)) {
      uint32_t lanes = op == Op::kConstruct ? needed : 0;
      for (uint32_t lane = 0; op == Op::kShuffle && lane < type.lanes(); ++lane) {
        lanes |= ((needed >> lane) & 1U) << Swizzle(immediate)[lane];
      }
      for (const Value operand : operands) {
        need_lanes(operand, lanes);
        lanes >>= shader_.TypeOf(operand).lanes();
      }
      return;
    }
    // A division must not be given an undefined divisor, even in a lane that is not needed.
    const bool is_lanewise =
        needed != kWhole &&
        ((TraitsOf(op) & (Traits::kLanewise | Traits::kUnsafe)) == Traits::kLanewise || op == Op::kBitcast);
    for (const Value operand : operands) {
      Need(operand, is_lanewise && shader_.TypeOf(operand).lanes() == type.lanes() ? needed : kWhole);
    }
  }

  bool IsNeeded(Value value) { return notes_[value].needed != 0; }

  void Sweep() {
    for (const Value global : shader_.Globals()) {
      if (!IsNeeded(global)) Remove(global);
    }
    if (changed_) shader_.ForgetRemovedVariables();
    for (const Value value : shader_.Code()) {
      const Op op = shader_.OpOf(value);
      if (Has(TraitsOf(op), Traits::kOpens) && !IsNeeded(value)) {
        shader_.RemoveRange(value, FirstAfter(shader_, shader_.EndOf(value)));
        changed_ = true;
      } else if (Has(TraitsOf(op), Traits::kStructural)) {
        DropDeadArguments(value);
      } else if (!IsNeeded(value)) {
        if (op != Op::kUnreachable) Remove(value);
      } else if (op == Op::kInsert || op == Op::kConstruct || op == Op::kShuffle) {
        DropDeadLanes(value);
      }
    }
  }

  void Remove(Value value) {
    shader_.Remove(value);
    changed_ = true;
  }

  void DropDeadArguments(Value label) {
    llvm::SmallVector<uint8_t, 32> keep;
    for (const Value param : shader_.Params(label)) keep.push_back(notes_[param].needed);
    if (std::ranges::count(keep, 0) == 0) return;
    for (const Value jump : jumps_.To(label)) DropArguments(shader_, jump, keep);
  }

  void DropDeadLanes(Value value) {
    for (uint32_t index = 0; index < shader_.OperandCount(value); ++index) {
      const Value operand = shader_.Operand(value, index);
      if (shader_.IsGone(operand)) shader_.SetOperand(value, index, shader_.Undef(shader_.TypeOf(operand)));
    }
    if (shader_.OpOf(value) == Op::kInsert && shader_.TypeOf(value).IsVector() &&
        ((notes_[value].needed >> shader_.ImmediateOf(value)) & 1) == 0) {
      shader_.Replace(value, shader_.Operand(value, 0));
      changed_ = true;
    }
  }

  Shader& shader_;
  ValueMap<Note> notes_;
  IncomingJumps jumps_;
  ScratchVector<Value> work_;
  bool changed_ = false;
};

constexpr std::string_view kExample = R"(
%in = var input f32 @location(0)
%out = var output f32 @location(0)
entry vertex function {
  %x = load f32 %in
  %unused = sqrt f32 %x
  store %out, %x
})";

}  // namespace

constexpr Pass passes::kRemoveDeadCode{
    .name = "remove-dead-code",
    .summary = "Removes the instructions, lanes, constructs and private variables that no effect depends on.",
    .details =
        "Inputs, outputs, resources and specialization constants stay, used or not. A loop without effects or results "
        "is assumed to end, if it has an exit and reads no coherent or volatile memory.",
    .example = {.shader = kExample},
    .run = [](PassContext& context) -> PassResult { return DeadCodeRemover(context.shader()).Run(); },
};

}  // namespace irpass

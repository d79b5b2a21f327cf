// Within straight code, a read takes the value that was written, in the type that it has. So only what crosses a
// marker or a branch is cast to bits and stored.
#include "registers.h"

#include <irpass/ir/control_flow.h>
#include <irpass/ir/text.h>
#include <irpass/passes/retype.h>

#include <algorithm>

namespace irpass::guest {
namespace {

class Lowering {
 public:
  Lowering(Shader& shader, const Blocks& blocks)
      : shader_(shader), blocks_(blocks), cells_(shader.scratch()), stores_(shader.scratch()), homes_(shader) {}

  // Ranges that overlap share an array.
  void DeclareArrays(std::span<const RegRange> unsorted) {
    std::vector<RegRange> ranges(unsorted.begin(), unsorted.end());
    std::ranges::sort(ranges, {}, [](const RegRange& range) { return range.first.number; });
    for (size_t next = 0; next < ranges.size();) {
      const uint32_t first = ranges[next].first.number;
      uint32_t stop = first + 1;
      for (; next < ranges.size() && ranges[next].first.number < stop; ++next) {
        stop = std::max(stop, ranges[next].first.number + ranges[next].count);
      }
      const Value array = Declare(shader_.ArrayType(kI32, stop - first));
      for (uint32_t number = first; number < stop; ++number)
        StateOf(Cell::Of(Reg{number})) = {.variable = array, .element = number - first};
    }
  }

  Status Run() {
    for (const Value value : shader_.Range(shader_.Next(blocks_.function), blocks_.fence)) {
      homes_[value].block = block_;
      if (!ImportOperands(value)) {
        return Error{Locate(shader_, value) +
                     "a pointer, image or sampler is used past a label or a branch; make it again where it is used"};
      }
      const Op op = shader_.OpOf(value);
      if ((op == Op::kLoad || op == Op::kStore) && (shader_.ImmediateOf(value) & Cell::kMark) != 0) {
        Access(value);
      } else if (Has(TraitsOf(op), Traits::kStructural | Traits::kTerminator)) {
        Flush();
        if (value == blocks_.all[block_].last) ++block_;
      }
    }
    return {};
  }

 private:
  struct State {
    Value variable{};
    std::optional<uint32_t> element{};  // if that is an array
    uint32_t stretch = 0;               // in which the next two are good
    Value current{};
    Value store{};
  };

  struct Home {
    BlockIndex block = kNoBlock;  // none for a global
    Value variable{};
  };

  Value Declare(Type type) {
    return Builder(shader_, shader_.EndOf(blocks_.function)).Variable(Storage::kFunction, type, shader_.Zero(type));
  }

  State& StateOf(Cell cell) {
    if (cell.number >= cells_.size()) cells_.resize((2 * size_t{cell.number}) + 2);
    return cells_[cell.number];
  }

  Cell CellOf(Value access) const { return {shader_.ImmediateOf(access) & ~Cell::kMark}; }

  bool ImportOperands(Value user) {
    for (uint32_t index = 0; index < shader_.OperandCount(user); ++index) {
      const Value operand = shader_.Operand(user, index);
      const BlockIndex home = homes_.Get(operand).block;
      if (home == block_ || home == kNoBlock) continue;
      const Type type = shader_.TypeOf(operand);
      if (type.IsVoid() || Has(shader_.TraitsOf(type), TypeTraits::kOpaque | TypeTraits::kPointer)) {
        // The first block stays first, and is never copied.
        if (home != 0) return false;
        continue;
      }
      if (!homes_[operand].variable) {
        homes_[operand].variable = Declare(type);
        Builder(shader_, FirstAfter(shader_, operand)).Store(homes_[operand].variable, operand);
      }
      // The value of a parameter on entry is computed before its construct.
      Value before = user;
      while (shader_.OpOf(before) == Op::kParam) before = shader_.Previous(before);
      if (before != user) before = shader_.OpenerOf(before);
      shader_.SetOperand(user, index, Here(Builder(shader_, before).Load(homes_[operand].variable)));
    }
    return true;
  }

  // Notes that a new value is in the current block.
  Value Here(Value value) {
    if (!shader_.IsGlobal(value)) homes_[value].block = block_;
    return value;
  }

  Value VariableOf(Cell cell) {
    State& state = StateOf(cell);
    if (!state.variable) state.variable = Declare(cell.is_predicate() ? kBool : kI32);
    return state.variable;
  }

  void Access(Value access) {
    const Cell cell = CellOf(access);
    State& state = StateOf(cell);
    if (state.element) return AccessArray(access, state);
    if (std::exchange(state.stretch, stretch_) != stretch_) state.current = state.store = {};
    if (shader_.OpOf(access) == Op::kStore) {
      if (state.store) shader_.Remove(state.store);
      state.current = shader_.Operand(access, 0);
      stores_.push_back(state.store = access);
      return;
    }
    Builder b(shader_, access);
    const bool is_first = !state.current;
    const Value content =
        Here(Reinterpret(b, is_first ? Here(b.Load(VariableOf(cell))) : state.current, shader_.TypeOf(access)));
    if (is_first) state.current = content;
    shader_.Replace(access, content);
  }

  void AccessArray(Value access, const State& state) {
    const bool is_store = shader_.OpOf(access) == Op::kStore;
    Builder b(shader_, access);
    Value index = shader_.Int(*state.element);
    if (const uint32_t count = shader_.OperandCount(access); count > (is_store ? 1U : 0U)) {
      index = b.IAdd(shader_.Operand(access, count - 1), index);
    }
    const Value pointer = b.Access(state.variable, index);
    if (is_store) return Store(access, pointer);
    shader_.Replace(access, Here(Reinterpret(b, Here(b.Load(pointer)), shader_.TypeOf(access))));
  }

  void Store(Value access, Value pointer) {
    Builder b(shader_, access);
    b.Store(pointer, Reinterpret(b, shader_.Operand(access, 0), shader_.PointeeOf(pointer)));
    shader_.Remove(access);
  }

  void Flush() {
    for (const Value store : stores_) {
      if (!shader_.IsGone(store)) Store(store, VariableOf(CellOf(store)));
    }
    stores_.clear();
    ++stretch_;
  }

  Shader& shader_;
  const Blocks& blocks_;
  ScratchVector<State> cells_;
  ScratchVector<Value> stores_;
  ValueMap<Home> homes_;
  BlockIndex block_ = 0;
  uint32_t stretch_ = 1;
};

}  // namespace

Status LowerRegisters(Shader& shader, const Blocks& blocks, std::span<const RegRange> ranges) {
  Lowering lowering(shader, blocks);
  lowering.DeclareArrays(ranges);
  return lowering.Run();
}

}  // namespace irpass::guest

// Subroutines and class linkage.
#include "control_flow.h"

#include <irpass/ir/limits.h>

namespace irpass::dxbc::frontend {
namespace {

// The words of the declarations, after their ids.
constexpr size_t kFirstBodyWord = 2;
constexpr size_t kCountsWord = 2;
constexpr size_t kFirstTableWord = 3;

}  // namespace

// It recurses through RunInPlace, at most limits::kDxbcCallDepth deep.
void ControlFlow::Call(uint64_t label) {
  const auto found = t_.survey().subroutines.find(label);
  if (found == t_.survey().subroutines.end()) c_.Fail("the subroutine does not exist");
  if (call_depth_ == limits::kDxbcCallDepth) c_.Fail("calls nest more than 32 deep, or a subroutine calls itself");
  if (c_.error) return;
  ++call_depth_;
  RunInPlace(found->second);
  --call_depth_;
}

// The host's buffer says which function table each interface has.
void ControlFlow::CallInterface(const Instruction& instruction) {
  const Operand& operand = instruction.operands[0];
  const auto interface = std::ranges::find_if(t_.interfaces, [&](Words declared) {
    return operand.values[0] - declared[0] < std::max(declared[kCountsWord] >> 16, 1U);
  });
  if (operand.type != OperandType::kInterface || interface == t_.interfaces.end()) {
    c_.Fail("the interface is not declared");
    return;
  }
  llvm::SmallVector<uint32_t, 8> tables;
  for (size_t word = kFirstTableWord; word < interface->size(); ++word) tables.push_back((*interface)[word]);
  c_.Spend(t_.interfaces.size() + tables.size());
  std::ranges::sort(tables);
  tables.erase(std::unique(tables.begin(), tables.end()), tables.end());

  const Value row = t_.resources.LoadHostRow(t_.operands.Index(operand, 1, kFirstTableRow + operand.values[0]));
  Open(c_.b.OpenSwitch(c_.b.Extract(row, 0)));
  is_reachable_ = false;
  for (const uint32_t table : tables) {
    const Words bodies = t_.function_tables.lookup(table);
    const size_t word = kFirstBodyWord + instruction.words[0];
    if (word >= bodies.size()) c_.Fail("a function table is not declared, or lacks the function");
    if (c_.error) return;
    StartCase(std::array{c_.shader.Int(table)});
    Call(KeyOf(OperandType::kFunctionBody, bodies[word]));
    if (c_.error) return;
    EndArm();
  }
  CloseSwitch();
}

// A class instance says which view or sampler it uses, so there is a case for each that is declared.
void ControlFlow::Dispatch(Instruction& instruction, Operand& chosen) {
  llvm::SmallVector<uint32_t, 16> candidates;
  for (const Resource& resource : t_.resources.all()) {
    const bool suits = chosen.type != OperandType::kResource || instruction.dimension == Dimension::kUnknown ||
                       instruction.dimension == resource.dimension;
    if (resource.operand_type == chosen.type && suits) candidates.push_back(resource.id);
  }
  c_.Spend(t_.resources.all().size() + (kInstructionWork * candidates.size()));
  if (candidates.empty()) c_.Fail("a view or sampler is chosen at run time, but none that suits is declared");
  const Operand original = chosen;
  Open(c_.b.OpenSwitch(t_.operands.Index(chosen, 0)));
  is_reachable_ = false;
  chosen.relative[0] = nullptr;
  for (const uint32_t id : candidates) {
    if (c_.error) return;
    chosen.values[0] = id;
    StartCase(std::array{c_.shader.Int(id)});
    TranslateStraight(instruction);
    if (!c_.error) EndArm();
  }
  chosen = original;
  if (c_.error) return;
  // An empty slot reads as zeros.
  StartCase({});
  if (instruction.info().destination_count != 0) t_.operands.Write(instruction.operands[0], {{}, {}, {}, {}});
  CloseSwitch();
}

}  // namespace irpass::dxbc::frontend

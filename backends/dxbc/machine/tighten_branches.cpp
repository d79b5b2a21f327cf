// Once copies have gone, many arms are empty or hold only a jump.
//
//   if_nz c  break  else  endif   ->   breakc_nz c
#include "code.h"

namespace irpass::dxbc::backend {
namespace {

std::optional<Opcode> ConditionalForm(Code& code, const Operation& operation) {
  switch (operation.opcode) {
    case Opcode::kBreak:
      return Opcode::kBreakC;
    case Opcode::kContinue:
      return Opcode::kContinueC;
    case Opcode::kRet:
      return Opcode::kRetC;
    case Opcode::kDiscard: {
      const Lane& test = code.ArgumentsOf(operation)[0].storage[0];
      const bool is_certain = test.IsConstant() && (test.value != 0) == operation.Has(Control::kNonZero);
      return is_certain ? std::optional(Opcode::kDiscard) : std::nullopt;
    }
    default:
      return std::nullopt;
  }
}

}  // namespace

void TightenBranches(Code& code) {
  ScratchVector<Operation>& operations = code.operations;
  size_t size = 1;
  const auto last_is = [&](Opcode opcode, size_t back = 1) {
    return size > back && operations[size - back].opcode == opcode;
  };
  for (size_t index = 1; index < operations.size(); ++index) {
    const Operation operation = operations[index];
    if (operation.opcode == Opcode::kElse && last_is(Opcode::kIf)) {
      operations[size - 1].controls ^= Raw(Control::kNonZero);
      continue;
    }
    if (operation.opcode == Opcode::kEndLoop && last_is(Opcode::kContinue)) --size;
    if (operation.opcode == Opcode::kEndIf) {
      if (last_is(Opcode::kElse)) --size;
      if (last_is(Opcode::kIf)) {
        --size;
        continue;
      }
      if (const std::optional<Opcode> fused =
              last_is(Opcode::kIf, 2) ? ConditionalForm(code, operations[size - 1]) : std::nullopt) {
        operations[--size - 1].opcode = *fused;
        continue;
      }
    }
    operations[size++] = operation;
  }
  operations.resize(size);
}

}  // namespace irpass::dxbc::backend

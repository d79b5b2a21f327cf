// Selection builds freely, and relies on this to remove what a better pattern made needless.
#include "code.h"

#include <algorithm>

namespace irpass::dxbc::backend {
namespace {

using Shape = Argument::Shape;

bool OnlyComputes(Code& code, const Operation& operation) {
  const OpcodeKind kind = InfoOf(operation.opcode).kind;
  const bool computes = kind == OpcodeKind::kArithmetic || kind == OpcodeKind::kImage || kind == OpcodeKind::kMemory;
  const auto writes_place = [](const Argument& argument) {
    return argument.shape == Shape::kResult && argument.count != 0 && !argument.storage[0].IsTemp();
  };
  return computes && std::ranges::none_of(code.ArgumentsOf(operation), writes_place);
}

void Erase(Code& code, Argument& argument, uint32_t lane) {
  code.ForEachRead(argument.storage[lane], argument.shape == Shape::kResult,
                   [&](TempId read) { --code.temps[read].uses; });
  std::shift_left(argument.storage.begin() + lane, argument.storage.end(), 1);
  --argument.count;
}

// The first argument is the result.
void Trim(Code& code, std::span<Argument> arguments) {
  Argument& result = arguments[0];
  for (uint32_t lane = result.count; lane-- > 0;) {
    const Temp& temp = code.temps[result.storage[lane].value];
    if (temp.uses != 0 || temp.pinned != Temp::kAnyComponent) continue;
    for (Argument& source : arguments.subspan(1)) {
      // A status is still wanted if the texel is not, and the view must be named for that.
      if (source.shape == Shape::kLanewise && source.count == result.count && source.count > 1)
        Erase(code, source, lane);
    }
    Erase(code, result, lane);
  }
}

bool IsUsed(const Code& code, const Argument& argument) {
  return argument.shape == Shape::kResult &&
         std::ranges::any_of(argument.lanes(), [&](const Lane& lane) { return code.temps[lane.value].uses != 0; });
}

void Release(Code& code, std::span<Argument> arguments) {
  for (Argument& argument : arguments) {
    while (argument.count != 0) Erase(code, argument, argument.count - 1U);
  }
}

}  // namespace

void RemoveDeadLanes(Code& code) {
  for (const Operation& operation : code.operations) {
    for (const Argument& argument : code.ArgumentsOf(operation)) {
      if (argument.shape != Shape::kHidden) code.ForEachRead(argument, [&](TempId read) { ++code.temps[read].uses; });
    }
  }
  for (size_t index = code.operations.size() - 1; index > 0; --index) {
    Operation& operation = code.operations[index];
    const std::span<Argument> arguments = code.ArgumentsOf(operation);
    if (operation.opcode == kParallelCopy) {
      for (size_t pair = 0; pair < arguments.size(); pair += 2) {
        Trim(code, arguments.subspan(pair, 2));
        if (arguments[pair].count == 0) Release(code, arguments.subspan(pair, 2));
      }
    } else if (OnlyComputes(code, operation)) {
      if (std::ranges::none_of(arguments, [&](const Argument& argument) { return IsUsed(code, argument); })) {
        Release(code, arguments);
        operation = {};
        continue;
      }
      for (size_t result = 0; result < InfoOf(operation.opcode).destination_count; ++result)
        Trim(code, arguments.subspan(result));
    }
  }
}

}  // namespace irpass::dxbc::backend

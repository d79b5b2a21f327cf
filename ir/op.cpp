#include <irpass/ir/op.h>

#include <bit>

namespace irpass {
namespace {

constexpr std::array<OpInfo, kOpCount> kOpInfos = {{
#define IRPASS_OP(name, text, signature, immediate, traits, description) \
  {text, signature, ImmediateKind::immediate, description},
#include <irpass/ir/ops.def>
}};

constexpr size_t kSlots = std::bit_ceil(3 * kOpCount);

constexpr size_t SlotOf(std::string_view name) {
  size_t hash = 0;
  for (const char letter : name) hash = (hash * 31) + static_cast<unsigned char>(letter);
  return hash % kSlots;
}

// A hash table with linear probing, since parsing the rules at start-up looks up a thousand names.
constexpr auto kOpsByName = [] {
  std::array<std::optional<Op>, kSlots> table{};
  for (size_t op = 0; op < kOpCount; ++op) {
    size_t slot = SlotOf(kOpInfos[op].name);
    while (table[slot]) slot = (slot + 1) % kSlots;
    table[slot] = static_cast<Op>(op);
  }
  return table;
}();

}  // namespace

const OpInfo& InfoOf(Op op) { return kOpInfos[Raw(op)]; }

std::optional<Op> FindOp(std::string_view name) {
  size_t slot = SlotOf(name);
  while (kOpsByName[slot] && InfoOf(*kOpsByName[slot]).name != name) slot = (slot + 1) % kSlots;
  return kOpsByName[slot];
}

uint32_t RequiredImageOperands(Op op, ImageOptions options) {
  return op == Op::kGather || op == Op::kImageWrite || Has(options, ImageOptions::kCompare) ? 3 : 2;
}

uint32_t OptionalImageOperands(ImageOptions options) {
  return std::popcount(Raw(options & ImageOptions::kWithOperand)) + (Has(options, ImageOptions::kGrad) ? 1 : 0);
}

}  // namespace irpass

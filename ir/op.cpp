#include <irpass/ir/op.h>

#include <algorithm>
#include <bit>
#include <numeric>

namespace irpass {
namespace {

constexpr std::array<OpInfo, kOpCount> kOpInfos = {{
#define IRPASS_OP(name, text, signature, immediate, traits, description) \
  {text, signature, ImmediateKind::immediate, description},
#include <irpass/ir/ops.def>
}};

constexpr auto kOpsByName = [] {
  std::array<uint16_t, kOpCount> order{};
  std::iota(order.begin(), order.end(), uint16_t{0});
  std::sort(order.begin(), order.end(), [](uint16_t a, uint16_t b) { return kOpInfos[a].name < kOpInfos[b].name; });
  return order;
}();

}  // namespace

const OpInfo& InfoOf(Op op) { return kOpInfos[Raw(op)]; }

std::optional<Op> FindOp(std::string_view name) {
  const auto found = std::ranges::lower_bound(kOpsByName, name, {}, [](uint16_t op) { return kOpInfos[op].name; });
  if (found == kOpsByName.end() || kOpInfos[*found].name != name) return std::nullopt;
  return static_cast<Op>(*found);
}

uint32_t RequiredImageOperands(Op op, ImageOptions options) {
  return op == Op::kGather || op == Op::kImageWrite || Has(options, ImageOptions::kCompare) ? 3 : 2;
}

uint32_t OptionalImageOperands(ImageOptions options) {
  return std::popcount(Raw(options & ImageOptions::kWithOperand)) + (Has(options, ImageOptions::kGrad) ? 1 : 0);
}

}  // namespace irpass

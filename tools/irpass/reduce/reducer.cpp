#include "reduce/reducer.h"

#include "files.h"
#include "reduce/cuts.h"

#include <irpass/formats/dxbc/validate.h>
#include <irpass/ir/validate.h>
#include <irpass/passes/builtin.h>

#include <algorithm>

namespace irpass::tool {

Status Reducer::Run() {
  if (const Result<std::vector<std::byte>> bytes = Encode(best_); !bytes) return bytes.error();
  if (!Offer(best_)) {
    return status_ ? Error{"the test no longer fails once irpass has read and written the shader, so the cause lies in how it is encoded"} : status_;
  }
  for (bool progress = true; progress && status_;) {
    progress = false;
    for (const Cut& cut : Cuts()) {
      if (!TryCut(cut)) continue;
      progress = true;
      TryPass(passes::kRemoveDeadCode);
    }
    for (const Pass* pass : {&passes::kInline, &passes::kPromoteVariables, &passes::kRemoveDeadCode, &passes::kOptimize,
                             &passes::kRemoveUnusedInterface, &passes::kStripDebug}) {
      progress |= TryPass(*pass);
    }
  }
  return status_;
}

// A pass may add what a cut removes, so it must show that it helps.
bool Reducer::TryPass(const Pass& pass) {
  Shader candidate = best_;
  const PassResult changed = RunPass(pass, candidate);
  return changed && *changed && Offer(std::move(candidate), best_size_);
}

// All sites at once, then by halves, and so on down to each alone.
bool Reducer::TryCut(const Cut& cut) {
  bool progress = false;
  std::vector<Value> sites = cut.find(best_);
  for (size_t width = sites.size(); width > 0 && status_; width = width == 1 ? 0 : (width + 1) / 2) {
    for (size_t first = 0; first < sites.size() && status_; first += width) {
      Shader candidate = best_;
      bool changed = false;
      for (const Value site : std::span(sites).subspan(first, std::min(width, sites.size() - first))) {
        changed |= !candidate.IsGone(site) && cut.apply(candidate, site);
      }
      progress |= changed && Offer(std::move(candidate));
    }
    sites = cut.find(best_);
  }
  return progress;
}

bool Reducer::Offer(Shader candidate, size_t limit) {
  if (!status_ || Validate(candidate)) return false;
  const Result<std::vector<std::byte>> bytes = Encode(candidate);
  if (!bytes || bytes->size() >= limit) return false;
  const auto [verdict, is_new] = verdicts_.emplace(std::hash<std::string_view>()(AsText(*bytes)), false);
  if (is_new) {
    const Result<bool> kept = test_(*bytes);
    if (!kept) status_ = kept.error();
    verdict->second = kept && *kept;
  }
  if (!verdict->second) return false;
  best_ = std::move(candidate);
  best_size_ = bytes->size();
  return true;
}

Result<std::vector<std::byte>> Reducer::Encode(const Shader& shader) {
  compiler_.shader() = shader;
  const Result<Bytes> bytes = compiler_.Write(options_);
  if (!bytes) return bytes.error();
  if (const Status valid = options_.output == Format::kDxbc ? dxbc::Validate(*bytes) : Status(); !valid)
    return valid.error();
  return std::vector(bytes->begin(), bytes->end());
}

}  // namespace irpass::tool

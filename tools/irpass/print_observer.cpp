#include "print_observer.h"

#include "compile_flags.h"
#include "terminal.h"

#include <irpass/ir/diff.h>
#include <irpass/ir/text.h>

#include <algorithm>

namespace irpass::tool {
namespace {

class PrintObserver final : public CompileObserver {
 public:
  PrintObserver(const PrintFlags& flags, std::string name, std::string& text)
      : flags_(&flags), name_(std::move(name)), text_(&text) {}

  Status AfterRead(const Shader& shader) override {
    if (flags_->changed) latest_ = PrintStable(shader);
    if (flags_->after_all) Show("reading", Whole(shader));
    return {};
  }

  Status AfterPass(const Pass& pass, const Shader& shader, bool changed) override {
    if (flags_->changed && changed) {
      std::string now = PrintStable(shader);
      const std::vector<Hunk> difference = Diff(latest_, now, {.ignore_indentation = true});
      // A pass that only runs others has nothing left to show.
      if (!difference.empty()) Show(pass.name, paint_(difference));
      latest_ = std::move(now);
    }
    if ((flags_->after_all && changed) || std::ranges::count(flags_->after, pass.name) != 0) {
      Show(pass.name, Whole(shader));
    } else if (flags_->after_all) {
      *text_ += Heading(pass.name) + ": no change\n";
    }
    return {};
  }

 private:
  // Beside differences, values have the names that they have there.
  std::string Whole(const Shader& shader) const { return flags_->changed ? PrintStable(shader) : Print(shader); }
  std::string Heading(std::string_view step) const {
    return paint_(Colour::kBold, "; " + name_ + " after " + std::string(step));
  }
  void Show(std::string_view step, const std::string& body) const { *text_ += Heading(step) + "\n" + body + "\n"; }

  const PrintFlags* flags_;
  std::string name_;
  std::string* text_;
  Painter paint_{stderr};
  std::string latest_;
};

}  // namespace

void PrintFlags::Declare(std::vector<Flag>& flags) {
  flags.insert(
      flags.end(),
      {{"--print-after", "PASS", &after, "Print the IR after each run of this pass", PassNames()},
       {"--print-after-all", "", &after_all, "Print the IR after reading, and after each pass that changes it"},
       {"--print-changed", "", &changed, "Print what each pass changes, with stable value names"}});
}

Status PrintFlags::Check(const PassRegistry& registry) const {
  for (const std::string& name : after) {
    if (const Result<const Pass*> pass = registry.Find(name); !pass)
      return Error{"--print-after: " + pass.error().message};
  }
  return {};
}

void PrintFlags::Observe(const std::string& name, std::string& text, CompileObservers& observers) const {
  if (after_all || changed || !after.empty()) observers.push_back(std::make_unique<PrintObserver>(*this, name, text));
}

}  // namespace irpass::tool

// The assembler's scanner.
#pragma once

#include <irpass/formats/dxbc/spelling.h>

#include <absl/strings/ascii.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace irpass::test {

// Reads one instruction from left to right. Commas count as spaces, and case is ignored.
class Cursor {
 public:
  explicit Cursor(std::string_view line) : line_(line), rest_(line) {}

  [[noreturn]] void Fail(const std::string& expected) const {
    throw std::runtime_error("expected " + expected + " at '" + std::string(rest_) + "' in '" + std::string(line_) +
                             "'");
  }

  std::string_view Rest() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r,"), rest_.size()));
    return rest_;
  }
  bool AtEnd() { return Rest().empty(); }
  bool TouchesDigit() const { return !rest_.empty() && absl::ascii_isdigit(rest_[0]); }
  bool AtDigit() { return !AtEnd() && TouchesDigit(); }
  bool Accept(std::string_view text) {
    if (!std::ranges::equal(Rest().substr(0, text.size()), text, {}, absl::ascii_tolower, absl::ascii_tolower))
      return false;
    rest_.remove_prefix(text.size());
    return true;
  }
  void Expect(std::string_view text) {
    if (!Accept(text)) Fail("'" + std::string(text) + "'");
  }

  // The longest that fits.
  std::optional<uint32_t> AcceptName(dxbc::Names names) {
    std::optional<uint32_t> best;
    for (uint32_t at = 0; at < names.size(); ++at) {
      if (names[at].size() > (best ? names[*best].size() : 0) && Cursor(*this).Accept(names[at])) best = at;
    }
    if (best) Expect(names[*best]);
    return best;
  }
  template <class Enum>
  Enum Name() {
    const std::optional<uint32_t> number = AcceptName(dxbc::NamesOf<Enum>());
    if (!number) Fail("a name such as " + std::string(dxbc::NamesOf<Enum>()[1]));
    return static_cast<Enum>(*number);
  }

  std::string_view Take(std::string_view letters) { return TakeUpTo(Rest().find_first_not_of(letters)); }
  std::string_view TakeUntil(std::string_view stops) { return TakeUpTo(Rest().find_first_of(stops)); }

  template <class T = uint32_t, class... Base>
  T Number(Base... base) {
    T value{};
    const std::string_view text = Rest();
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
    if (error != std::errc()) Fail("a number");
    rest_.remove_prefix(stop - rest_.data());
    return value;
  }

  // The bits of an integer or a float.
  uint32_t Literal() {
    if (Accept("0x")) return Number(16);
    const bool is_float = Cursor(*this).TakeUntil(" ,)}").find_first_of(".en") != std::string_view::npos;
    return is_float ? std::bit_cast<uint32_t>(Number<float>()) : static_cast<uint32_t>(Number<int64_t>());
  }

 private:
  std::string_view TakeUpTo(size_t stop) {
    const std::string_view taken = rest_.substr(0, stop);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view line_;
  std::string_view rest_;
};

}  // namespace irpass::test

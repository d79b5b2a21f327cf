// Cuts text into tokens, and keeps the first error that the parser meets.
#pragma once

#include <irpass/ir/result.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace irpass::text {

struct Token {
  enum class Kind : uint8_t {
    kEndOfText,
    kEndOfLine,
    kWord,  // numbers too
    kString,
    kPunctuation,
    kValue,      // %name
    kType,       // $name
    kLabel,      // ^name
    kConstant,   // #name
    kAttribute,  // @name
  };

  Kind kind = Kind::kEndOfText;
  std::string_view text{};
  uint32_t line = 1;
};

// The bytes of a string, or the name in a word or after a sigil. A number after a sigil names nothing.
std::string Decode(const Token& token);

// After an error the text seems to end, so every loop of the parser stops without a check of its own.
class Lexer {
 public:
  explicit Lexer(std::string_view text);

  const Token& peek() const { return token_; }
  bool At(Token::Kind kind) const { return token_.kind == kind; }
  bool At(std::string_view text) const { return token_.text == text; }
  // Whether the token after this one starts with that character.
  bool IsFollowedBy(char c) const;
  bool AtEndOfStatement() const { return At(Token::Kind::kEndOfLine) || At(Token::Kind::kEndOfText) || At("}"); }

  Token Take();
  bool TakeIf(std::string_view text);
  void Expect(std::string_view text);
  Token Expect(Token::Kind kind, std::string_view what);
  void SkipEmptyLines();

  // Reads items, separated by commas, up to and including `closer`.
  template <class ReadItem>
  void ReadList(std::string_view closer, ReadItem read_item) {
    while (ok() && !At(closer)) {
      read_item();
      if (!TakeIf(",")) break;
    }
    Expect(closer);
  }

  void Fail(uint32_t line, std::string_view message);
  void Fail(std::string_view message) { Fail(token_.line, message); }
  // "expected WHAT, but found" the current token.
  void FailExpected(std::string_view what);
  bool ok() const { return static_cast<bool>(status_); }
  const Status& status() const { return status_; }

 private:
  char Ahead(size_t offset = 0) const { return at_ + offset < text_.size() ? text_[at_ + offset] : '\0'; }
  void Advance();
  void SkipBlanks();
  void ScanNewline();
  Token::Kind Scan();
  void ScanWord();
  void ScanString();
  void ScanName();

  std::string_view text_;
  size_t at_ = 0;
  uint32_t line_ = 1;
  uint32_t brackets_ = 0;  // within any, a statement goes on over the ends of lines
  Token token_;
  Status status_;
};

}  // namespace irpass::text

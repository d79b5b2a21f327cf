#include "text/lexer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "concat.h"
#include "text/syntax.h"

namespace irpass::text {
namespace {

using enum Token::Kind;

constexpr std::string_view kSigils = "%$^#@";
constexpr std::array kSigilKinds = {kValue, kType, kLabel, kConstant, kAttribute};

bool IsOneOf(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

struct Escape {
  char byte;
  size_t length;
};

// Of the escape that `text` starts with.
std::optional<Escape> ReadEscape(std::string_view text) {
  if (text.starts_with("\\\\") || text.starts_with("\\\"")) return Escape{text[1], 2};
  uint8_t byte = 0;
  if (text.size() < 4 || text[1] != 'x' || std::from_chars(&text[2], &text[3] + 1, byte, 16).ptr != &text[3] + 1) {
    return std::nullopt;
  }
  return Escape{static_cast<char>(byte), 4};
}

}  // namespace

std::string Decode(const Token& token) {
  std::string_view text = token.text;
  if (!text.empty() && IsOneOf(text[0], kSigils)) text.remove_prefix(1);
  if (text.empty() || IsDigit(text[0])) return {};
  if (text[0] != '"') return std::string(text.substr(0, text.find('#')));
  std::string bytes;
  for (text.remove_prefix(1); text[0] != '"';) {
    const Escape next = ReadEscape(text[0] == '\\' ? text : "").value_or(Escape{text[0], 1});
    bytes += next.byte;
    text.remove_prefix(next.length);
  }
  return bytes;
}

Lexer::Lexer(std::string_view text) : text_(text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || IsOneOf('\0', text.substr(0, 2))) {
    Fail("the text looks like UTF-16 or binary data; save it as UTF-8");
  }
  if (text.starts_with("\xEF\xBB\xBF")) at_ = 3;
  Advance();
}

bool Lexer::IsFollowedBy(char c) const {
  const size_t next = text_.find_first_not_of(" \t", at_);
  return ok() && next != std::string_view::npos && text_[next] == c;
}

Token Lexer::Take() {
  const Token taken = token_;
  Advance();
  return taken;
}

bool Lexer::TakeIf(std::string_view text) {
  if (!At(text)) return false;
  Advance();
  return true;
}

void Lexer::Expect(std::string_view text) {
  if (!TakeIf(text)) FailExpected(Concat("`", text, "`"));
}

Token Lexer::Expect(Token::Kind kind, std::string_view what) {
  if (!At(kind)) FailExpected(what);
  return Take();
}

void Lexer::SkipEmptyLines() {
  while (At(kEndOfLine)) Advance();
}

void Lexer::Fail(uint32_t line, std::string_view message) {
  if (ok()) status_ = Error{Concat("line ", line, ": ", message)};
  token_ = {};
}

void Lexer::FailExpected(std::string_view what) {
  constexpr size_t kLongestShown = 60;
  std::string found = Concat("`", token_.text.substr(0, kLongestShown), "`");
  if (At(kEndOfLine)) found = "the end of the line";
  if (At(kEndOfText)) found = "the end of the text";
  Fail(Concat("expected ", what, ", but found ", found));
}

void Lexer::Advance() {
  SkipBlanks();
  const size_t start = at_;
  const uint32_t line = line_;
  const Token::Kind kind = ok() && at_ < text_.size() ? Scan() : kEndOfText;
  token_ = ok() ? Token{kind, text_.substr(start, at_ - start), line} : Token{};
}

void Lexer::SkipBlanks() {
  while (true) {
    if (Ahead() == ' ' || Ahead() == '\t') {
      ++at_;
    } else if (Ahead() == ';') {
      at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
    } else if (brackets_ > 0 && IsOneOf(Ahead(), "\r\n")) {
      ScanNewline();
    } else {
      return;
    }
  }
}

void Lexer::ScanNewline() {
  at_ += Ahead() == '\r' && Ahead(1) == '\n' ? 2 : 1;
  ++line_;
}

Token::Kind Lexer::Scan() {
  const char c = Ahead();
  if (IsOneOf(c, "\r\n")) {
    ScanNewline();
    return kEndOfLine;
  }
  if (c == '"') {
    ScanString();
    return kString;
  }
  if (IsWordCharacter(c) || (c == '-' && IsWordCharacter(Ahead(1)))) {
    ScanWord();
    return kWord;
  }
  if (const size_t sigil = kSigils.find(c); sigil != std::string_view::npos) {
    ScanName();
    return kSigilKinds[sigil];
  }
  if (IsOneOf(c, "([<")) ++brackets_;
  if (IsOneOf(c, ")]>") && brackets_ > 0) --brackets_;
  if (c == '-' && Ahead(1) == '>') {
    ++at_;
  } else if (!IsOneOf(c, "()[]<>{},:=")) {
    Fail(line_, Concat("unexpected character ", Quote({&c, 1}),
                       static_cast<uint8_t>(c) > '~' ? ": only strings and comments may hold more than ASCII" : ""));
  }
  ++at_;
  return kPunctuation;
}

void Lexer::ScanWord() {
  ++at_;
  while (IsWordCharacter(Ahead()) || (IsOneOf(Ahead(), "+-") && IsOneOf(text_[at_ - 1], "eE") && IsDigit(Ahead(1)))) {
    ++at_;
  }
}

void Lexer::ScanString() {
  for (++at_; Ahead() != '"';) {
    if (at_ == text_.size() || IsOneOf(Ahead(), "\r\n")) {
      Fail(line_, "the string is not closed");
      return;
    }
    const std::optional<Escape> next = Ahead() == '\\' ? ReadEscape(text_.substr(at_)) : Escape{Ahead(), 1};
    if (!next) {
      Fail(line_, R"(a string's escapes are \\, \" and \x with two hex digits)");
      return;
    }
    at_ += next->length;
  }
  ++at_;
}

void Lexer::ScanName() {
  ++at_;
  if (Ahead() == '"') {
    ScanString();
  } else if (IsWordCharacter(Ahead())) {
    while (IsWordCharacter(Ahead())) ++at_;
  } else {
    Fail(line_, Concat("expected a name after `", text_.substr(at_ - 1, 1), "`"));
  }
  if (Ahead() != '#' || !IsDigit(Ahead(1))) return;
  ++at_;
  while (IsDigit(Ahead())) ++at_;
}

}  // namespace irpass::text

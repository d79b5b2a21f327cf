#include "text/symbols.h"

#include "concat.h"

namespace irpass::text {

void Symbols::CloseScope() {
  for (; locals_.size() > scope_starts_.back(); locals_.pop_back()) locals_.back()->in_scope = false;
  scope_starts_.pop_back();
}

void Symbols::Define(const Token& name, Value value) {
  if (name.text.empty()) return;
  Symbol& symbol = symbols_[name.text];
  if (symbol.in_scope) {
    lexer_->Fail(name.line, Concat(name.text, " is already defined, on line ", LineOf(symbol.value)));
    return;
  }
  symbol.value = value;
  symbol.in_scope = true;
  if (!shader_->IsGlobal(value)) {
    locals_.push_back(&symbol);
  } else if (symbol.placeholder) {
    shader_->Replace(symbol.placeholder, value);
  }
  if (name.kind != Token::Kind::kConstant) shader_->SetName(value, shader_->AddText(Decode(name)));
}

Value Symbols::Use(const Token& name, Forward forward) {
  Symbol& symbol = symbols_[name.text];
  if (symbol.in_scope) return symbol.value;
  if (forward == Forward::kNo) {
    if (!symbol.value) lexer_->Fail(name.line, Concat(name.text, " is not defined"));
    return symbol.value;
  }
  if (!symbol.placeholder) {
    symbol.placeholder = shader_->Insert(Shader::kEndOfGlobals, {.op = Op::kUndef});
    used_ahead_.push_back(name);
  }
  return symbol.placeholder;
}

void Symbols::CheckAllDefined() {
  for (const Token& name : used_ahead_) {
    const Symbol& symbol = symbols_[name.text];
    if (shader_->IsGone(symbol.placeholder)) continue;
    lexer_->Fail(name.line, Concat(name.text, symbol.value ? " is not in scope" : " is not defined"));
  }
}

void Symbols::SetLine(Value value, uint32_t line) {
  if (value.index() >= lines_.size()) lines_.resize(value.index() + 1);
  lines_[value.index()] = line;
}

}  // namespace irpass::text

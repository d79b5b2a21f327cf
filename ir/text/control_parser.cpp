// The part of CodeParser that reads functions, constructs and jumps.
#include <algorithm>
#include <optional>
#include <utility>

#include "concat.h"
#include "text/code_parser.h"

namespace irpass::text {

using enum Token::Kind;

Value CodeParser::ReadFunction() {
  const Value function = shader_->InsertConstruct(Shader::kEndOfCode, {.op = Op::kFunction});
  symbols_->SetLine(function, lexer_->peek().line);
  if (lexer_->At(kValue)) symbols_->Define(lexer_->Take(), function);
  const std::vector<Param> params = ReadParams(function);
  if (lexer_->TakeIf("->")) {
    shader_->SetFlags(function, operands_->ReadFlags());
    shader_->SetType(function, operands_->ReadType());
  }
  shader_->SetImmediate(function, ReadOptions(Op::kFunction, kVoid));
  shader_->SetAttributes(function, operands_->ReadAttributes(Forward::kAllowed));
  Open(function, {}, params, {});
  while (lexer_->ok() && !frames_.empty()) ReadStatement();
  return function;
}

void CodeParser::ReadStatement() {
  lexer_->SkipEmptyLines();
  if (lexer_->At(kWord) && IsDigit(lexer_->peek().text[0]) && lexer_->IsFollowedBy(':')) {
    address_ = operands_->ReadNumber();
    lexer_->Expect(":");
    if (lexer_->AtEndOfStatement() || lexer_->At("case") || lexer_->At("default"))
      lexer_->FailExpected("an instruction");
  }
  Token label;
  if (lexer_->At(kLabel)) {
    label = lexer_->Take();
    lexer_->Expect(":");
  }
  const Op op = FindOp(lexer_->peek().text).value_or(Op::kRemoved);
  if (Has(TraitsOf(op), Traits::kOpens) && op != Op::kFunction) {
    ReadOpener(op, label);
  } else if (!label.text.empty()) {
    lexer_->FailExpected("`block`, `if`, `loop` or `switch`");
  } else if (lexer_->At(kEndOfText)) {
    lexer_->Fail(symbols_->LineOf(frames_.back().opener), "this `{` is never closed");
  } else if (lexer_->At("}")) {
    ReadClosingBrace();
  } else if (lexer_->At("case") || lexer_->At("default")) {
    ReadCase();
  } else {
    ReadInstruction();
  }
}

std::vector<CodeParser::Param> CodeParser::ReadParams(Value label) {
  std::vector<Param> params;
  if (!lexer_->TakeIf("(")) return params;
  const Value before = shader_->Next(label);
  lexer_->ReadList(")", [&] {
    const Token name = lexer_->Expect(kValue, "a parameter such as `%x: f32`");
    lexer_->Expect(":");
    Recipe recipe{.op = Op::kParam, .flags = operands_->ReadFlags()};
    recipe.type = operands_->ReadType();
    const Value on_entry = lexer_->TakeIf("=") ? operands_->ReadOperand(recipe.type) : Value();
    recipe.operands = Values(&on_entry, on_entry ? 1 : 0);
    const Value param = shader_->Insert(before, recipe);
    symbols_->SetLine(param, name.line);
    shader_->SetAttributes(param, operands_->ReadAttributes(Forward::kAllowed));
    params.push_back({name, param});
  });
  return params;
}

void CodeParser::ReadOpener(Op op, const Token& label) {
  const uint32_t line = lexer_->Take().line;
  Recipe recipe{.op = op, .flags = operands_->ReadFlags()};
  const Value operand = InfoOf(op).operands().empty() ? Value() : operands_->ReadOperand();
  recipe.operands = Values(&operand, operand ? 1 : 0);
  recipe.immediate = ReadOptions(op, kVoid);
  const Value opener = Add(recipe, line);
  shader_->SetName(opener, shader_->AddText(Decode(label)));
  const std::vector<Param> params = ReadParams(opener);
  const bool has_results = lexer_->TakeIf("->");
  if (has_results && !lexer_->At("(")) lexer_->FailExpected("results such as `(%x: f32)`");
  Open(opener, label, params, has_results ? ReadParams(shader_->EndOf(opener)) : std::vector<Param>());
}

void CodeParser::Open(Value opener, const Token& label, const std::vector<Param>& params, std::vector<Param> results) {
  const size_t index = frames_.size();
  Frame frame{.opener = opener, .arm = opener, .label = label, .results = std::move(results)};
  if (index > 0) frame.innermost = frames_.back().innermost;
  if (shader_->OpOf(opener) == Op::kLoop) frame.innermost.loop = frame.innermost.breakable = index;
  if (shader_->OpOf(opener) == Op::kSwitch) frame.innermost.selection = frame.innermost.breakable = index;
  if (!label.text.empty() && !labels_.emplace(label.text, index).second) {
    lexer_->Fail(label.line, Concat(label.text, " already labels an enclosing construct"));
  }
  frames_.push_back(std::move(frame));
  lexer_->Expect("{");
  EnterArm(opener, params);
}

void CodeParser::EnterArm(Value marker, const std::vector<Param>& params) {
  frames_.back().arm = marker;
  symbols_->OpenScope();
  for (const Param& param : params) symbols_->Define(param.name, param.value);
}

// Adds the terminator that the text may leave out. A case has none such: it could mean `break` or `fallthrough`.
void CodeParser::CloseArm(uint32_t line) {
  symbols_->CloseScope();
  const Value arm = frames_.back().arm;
  const Value next = shader_->NextMarker(arm);
  symbols_->SetLine(next, line);
  const Op op = shader_->OpOf(arm);
  if (op == Op::kSwitch || shader_->Is(shader_->Previous(next), Traits::kTerminator)) return;
  if (op == Op::kCase) {
    lexer_->Fail(symbols_->LineOf(arm), "this case must end in `break`, `fallthrough` or another terminator");
  } else if (op == Op::kFunction) {
    Add({.op = Op::kReturn}, line);
  } else {
    Add({.op = Op::kJump, .immediate = (op == Op::kLoop ? arm : shader_->EndOf(arm)).index()}, line);
  }
}

void CodeParser::ReadCase() {
  if (shader_->OpOf(frames_.back().opener) != Op::kSwitch) {
    lexer_->Fail("a case must stand directly in a switch");
    return;
  }
  const Token word = lexer_->Take();
  CloseArm(word.line);
  Frame& frame = frames_.back();
  std::vector<Value> values;
  while (word.text == "case" && (values.empty() || lexer_->TakeIf(","))) {
    values.push_back(operands_->ReadOperand(shader_->TypeOf(shader_->Operand(frame.opener, 0))));
  }
  const Value marker = shader_->InsertCase(frame.arm, values);
  symbols_->SetLine(marker, word.line);
  for (const Value jump : std::exchange(frame.falling, {})) shader_->SetTarget(jump, marker);
  EnterArm(marker, ReadParams(marker));
  lexer_->Expect(":");
}

void CodeParser::ReadClosingBrace() {
  const uint32_t line = lexer_->Take().line;
  CloseArm(line);
  if (shader_->OpOf(frames_.back().arm) == Op::kIf) {
    EnterArm(shader_->NextMarker(frames_.back().arm), {});
    lexer_->SkipEmptyLines();
    if (lexer_->TakeIf("else")) {
      lexer_->Expect("{");
      return;
    }
    CloseArm(line);
  }
  const Frame frame = std::move(frames_.back());
  frames_.pop_back();
  labels_.erase(frame.label.text);
  if (!frame.falling.empty()) lexer_->Fail(symbols_->LineOf(frame.falling[0]), "there is no next case to fall into");
  for (const Param& result : frame.results) symbols_->Define(result.name, result.value);
}

bool CodeParser::AtJump() const {
  return lexer_->At("yield") || lexer_->At("break") || lexer_->At("continue") || lexer_->At("fallthrough");
}

// The index of the frame that a jump means. Zero, which is the function's, after an error.
size_t CodeParser::ReadJumpFrame(const Token& word) {
  std::optional<size_t> labelled;
  if (word.text != "yield" && lexer_->At(kLabel)) {
    const Token label = lexer_->Take();
    if (const auto found = labels_.find(label.text); found != labels_.end()) labelled = found->second;
    if (!labelled) lexer_->Fail(label.line, Concat(label.text, " labels no enclosing construct"));
  }
  const auto choose = [&](size_t unlabelled, std::initializer_list<Op> ops, std::string_view needs) -> size_t {
    const size_t index = labelled.value_or(unlabelled);
    if (std::ranges::count(ops, shader_->OpOf(frames_[index].opener)) != 0) return index;
    lexer_->Fail(word.line, Concat("`", word.text, "` needs ", needs));
    return 0;
  };
  const Innermost& innermost = frames_.back().innermost;
  if (word.text == "continue") return choose(innermost.loop, {Op::kLoop}, "a loop");
  if (word.text == "fallthrough") return choose(innermost.selection, {Op::kSwitch}, "a switch");
  if (word.text == "yield")
    return choose(frames_.size() - 1, {Op::kIf, Op::kBlock}, "an `if` or a `block` directly around it");
  return choose(innermost.breakable, {Op::kLoop, Op::kSwitch, Op::kIf, Op::kBlock},
                "a loop, a switch or a label; `yield` leaves an `if`");
}

Value CodeParser::ReadJump() {
  const Token word = lexer_->Take();
  const Flags flags = operands_->ReadFlags();
  Frame& frame = frames_[ReadJumpFrame(word)];
  const bool falls = word.text == "fallthrough";
  const Value label = word.text == "continue" ? frame.opener : shader_->EndOf(frame.opener);
  std::vector<Value> arguments;
  Value param = falls ? label : shader_->Next(label);
  while (arguments.empty() ? AtOperands() : lexer_->TakeIf(",")) {
    const bool typed = shader_->OpOf(param) == Op::kParam;
    arguments.push_back(operands_->ReadOperand(typed ? shader_->TypeOf(param) : kVoid));
    if (typed) param = shader_->Next(param);
  }
  const Value jump = Add({Op::kJump, kVoid, arguments, label.index(), flags}, word.line);
  if (falls) frame.falling.push_back(jump);
  return jump;
}

}  // namespace irpass::text

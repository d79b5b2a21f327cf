// Gives every value, and every label that a jump must name, a spelling of its own.
#pragma once

#include <irpass/ir/shader.h>

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace irpass::text {

// Spells the first of a name as it is, the later ones as name#2 and so on, and the unnamed as numbers.
class Namespace {
 public:
  explicit Namespace(std::string_view sigil) : sigil_(sigil) {}

  std::string Add(std::string_view name);
  // The same, with the value's index for a number.
  std::string AddStable(std::string_view name, Value value, bool is_global);
  // Starts a function: from now on, names may repeat those added since the previous call.
  void OpenLocalScope() { ++scope_; }

 private:
  struct Count {
    uint32_t global = 0;
    uint32_t local = 0;
    uint32_t scope = 0;
  };

  std::string_view sigil_;
  std::unordered_map<std::string_view, Count> counts_;
  uint32_t unnamed_ = 0;
  uint32_t scope_ = 0;
};

// How a jump is written.
enum class JumpForm : uint8_t { kLabelled, kInnermost, kYield };

// Numbers in order read best. Indices stay the same when other values come and go.
enum class Numbering : uint8_t { kInOrder, kByIndex };

class Names {
 public:
  Names(const Shader& shader, Numbering numbering);

  // Empty if nothing can refer to it. For a construct other than a function, it is the label.
  const std::string& operator[](Value value) const { return spellings_[value.index()]; }
  JumpForm FormOf(Value jump) const { return forms_[jump.index()]; }

 private:
  // Also finds the values that need a spelling although they have no type.
  void ClassifyJumps();
  void Name(Value value, Namespace& space);

  const Shader* shader_;
  Numbering numbering_;
  std::vector<std::string> spellings_;
  std::vector<JumpForm> forms_;
  std::vector<bool> mentioned_;
};

// The opener of the construct that a jump's label belongs to. None if it has no label.
Value ConstructOf(const Shader& shader, Value jump);

}  // namespace irpass::text

// What changed between two shaders, as lines of their text form.
//
//   const std::string before = PrintStable(shader);
//   ... run a pass ...
//   std::fputs(Render(Diff(before, PrintStable(shader))).c_str(), stderr);
#pragma once

#include <irpass/ir/shader.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irpass {

// As Print, but a value keeps its spelling from pass to pass, and in copies of the shader: an unnamed one is `%index`,
// and a named one in a function `%name#index`.
std::string PrintStable(const Shader& shader);

struct DiffLine {
  enum class Kind : char { kSame = ' ', kRemoved = '-', kAdded = '+' };

  Kind kind = Kind::kSame;
  std::string text{};  // without the line break
};

// Changes that lie close together, with the lines around them.
struct Hunk {
  // How many lines of each text come before it.
  size_t before_start = 0;
  size_t after_start = 0;
  std::vector<DiffLine> lines{};
};

struct DiffOptions {
  size_t context = 3;  // unchanged lines around each change
  // For shaders that do not descend from each other. The second text's values first take the numbers of their
  // counterparts in the first, so using another value is still a difference.
  bool ignore_numbering = false;
  // Code that only moves into or out of a construct is then unchanged, and is shown as the first text has it.
  bool ignore_indentation = false;
};

// None if the lines are the same. The time is close to linear; in return, a long difference may not be the shortest.
std::vector<Hunk> Diff(std::string_view before, std::string_view after, const DiffOptions& options = {});
// Of their PrintStable.
std::vector<Hunk> Diff(const Shader& before, const Shader& after, const DiffOptions& options = {});

// In the unified format, without the lines that name files.
std::string Render(std::span<const Hunk> hunks);

}  // namespace irpass

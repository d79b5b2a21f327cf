#include "text/renumber.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "concat.h"
#include "text/align.h"

namespace irpass::text {
namespace {

constexpr std::string_view kDigits = "0123456789";

uint64_t Mix(uint64_t seed, uint64_t value) { return ((seed ^ (seed >> 29)) * 0x9E3779B97F4A7C15) + value; }
uint64_t Mix(uint64_t seed, std::string_view text) { return Mix(seed, std::hash<std::string_view>()(text)); }

std::string_view WithoutNumber(std::string_view name) { return name.substr(0, name.find_last_not_of(kDigits) + 1); }

// The position after the string that starts at `at`.
size_t SkipString(std::string_view line, size_t at) {
  for (++at; at < line.size() && line[at] != '"'; ++at) at += line[at] == '\\' ? 1 : 0;
  return std::min(at + 1, line.size());
}

std::vector<std::string_view> NumberedNames(std::string_view line) {
  std::vector<std::string_view> names;
  for (size_t at = 0; (at = line.find_first_of("\"%^$#", at)) != std::string_view::npos;) {
    const size_t start = at;
    if (line[at] != '"') ++at;
    if (at < line.size() && line[at] == '"') at = SkipString(line, at);
    if (line[start] == '"') continue;
    at = std::min(line.find_first_of(" ,:()<>[]", at), line.size());
    const std::string_view name = line.substr(start, at - start);
    const std::string_view stem = WithoutNumber(name);
    if (stem != name && (stem.size() == 1 || stem.ends_with('#'))) names.push_back(name);
  }
  return names;
}

struct Survey {
  explicit Survey(std::string_view text) {
    for (const std::string_view line : SplitLines(text)) {
      const size_t index = names.size();
      uint64_t shape = 0;
      uint64_t operands = 0;
      const char* rest = line.data() + std::min(line.find_first_not_of(' '), line.size());
      for (const std::string_view name : names.emplace_back(NumberedNames(line))) {
        shape = Mix(shape, std::string_view(rest, name.data() + WithoutNumber(name).size()));
        rest = name.data() + name.size();
        const size_t first = first_lines.try_emplace(name, index).first->second;
        if (first != index) operands = Mix(operands, meanings[first]);
      }
      shapes.push_back(Mix(shape, std::string_view(rest, line.data() + line.size())));
      meanings.push_back(Mix(operands, shapes.back()));
    }
  }

  // For each line: its names, a hash of it without numbers, and one that also covers all that it is computed from.
  std::vector<std::vector<std::string_view>> names;
  std::vector<uint64_t> shapes;
  std::vector<uint64_t> meanings;
  std::unordered_map<std::string_view, size_t> first_lines;
};

// Lines that compute the same are paired first, and between them those that only look the same.
std::vector<Pairing> Counterparts(const Survey& model, const Survey& text) {
  const Pairing end{model.shapes.size(), text.shapes.size()};
  std::vector<Pairing> sure;
  Align(model.meanings, text.meanings, {}, end, sure);
  std::vector<Pairing> pairs;
  Pairing from;
  for (const Pairing pair : sure) {
    Align(model.shapes, text.shapes, from, pair, pairs);
    pairs.push_back(pair);
    from = {pair.before + 1, pair.after + 1};
  }
  Align(model.shapes, text.shapes, from, end, pairs);
  return pairs;
}

std::unordered_map<std::string_view, std::string> MatchNames(const Survey& model, const Survey& text) {
  std::unordered_map<std::string_view, std::string> spellings;
  std::unordered_set<std::string_view> taken;
  const std::vector<Pairing> pairs = Counterparts(model, text);
  // A value whose definition has changed is still known by its uses.
  for (const bool by_use : {false, true}) {
    for (const auto [model_line, line] : pairs) {
      for (size_t at = 0; at < std::min(model.names[model_line].size(), text.names[line].size()); ++at) {
        const std::string_view wanted = model.names[model_line][at];
        const std::string_view name = text.names[line][at];
        if (!by_use && (model.first_lines.at(wanted) != model_line || text.first_lines.at(name) != line)) continue;
        if (!spellings.contains(name) && taken.insert(wanted).second) spellings.emplace(name, wanted);
      }
    }
  }
  return spellings;
}

}  // namespace

std::string RenumberLike(std::string_view model, std::string_view text) {
  const Survey model_survey(model);
  const Survey survey(text);
  std::unordered_map<std::string_view, std::string> spellings = MatchNames(model_survey, survey);
  std::string result;
  size_t fresh = model_survey.first_lines.size();
  const char* rest = text.data();
  for (const std::vector<std::string_view>& names : survey.names) {
    for (const std::string_view name : names) {
      std::string& spelling = spellings[name];
      while (spelling.empty()) {
        spelling = Concat(WithoutNumber(name), fresh++);
        if (model_survey.first_lines.contains(spelling)) spelling.clear();
      }
      Append(result, std::string_view(rest, name.data()), spelling);
      rest = name.data() + name.size();
    }
  }
  return result.append(rest, text.data() + text.size());
}

}  // namespace irpass::text

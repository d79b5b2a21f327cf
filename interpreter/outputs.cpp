// Comparing and printing what runs leave.
#include <irpass/interpreter/outputs.h>

#include "cell.h"
#include "spelling.h"

namespace irpass {
namespace {

using interpreter::Spell;
using interpreter::SpellWord;
using Difference = std::optional<std::string>;

bool AreBothNan(const Scalar& before, const Scalar& after) {
  const uint32_t width = before.type.bits();
  if (before.type.IsVoid() || width < 16 || !interpreter::IsSomeNan({before.bits, before.undefined}, width))
    return false;
  return after.defined() ? SoftFloat(width, after.bits).IsNan()
                         : interpreter::IsSomeNan({after.bits, after.undefined}, width);
}

bool Matches(const Scalar& before, const Scalar& after) {
  if (before.type.IsVoid()) return true;
  const uint64_t defined = ~before.undefined & before.type.bit_mask();
  if ((((before.bits ^ after.bits) | after.undefined) & defined) != 0) return false;
  // Infinity has all the defined bits of a NaN.
  const bool is_nan =
      before.type.bits() >= 16 && interpreter::IsSomeNan({before.bits, before.undefined}, before.type.bits());
  return !is_nan || AreBothNan(before, after);
}

std::string Change(const std::string& what, const std::string& before, const std::string& after) {
  return what + " was " + before + ", and is now " + after;
}

Difference CompareValues(const PortValues& before, const PortValues& after) {
  for (const auto& [port, scalars] : before) {
    const auto found = after.find(port);
    for (size_t component = 0; component < scalars.size(); ++component) {
      const Scalar now = found != after.end() && component < found->second.size() ? found->second[component] : Scalar{};
      if (Matches(scalars[component], now)) continue;
      return Change(Spell(port) + ", component " + std::to_string(component), Spell(scalars[component]), Spell(now));
    }
  }
  return std::nullopt;
}

std::string SpellStrip(const EmittedVertex& vertex) {
  return "stream " + std::to_string(vertex.stream) + ", strip " + std::to_string(vertex.strip);
}

Difference CompareInvocation(const InvocationOutputs& before, const InvocationOutputs& after) {
  if (before.discarded != after.discarded)
    return before.discarded ? "it is no longer discarded" : "it is now discarded";
  if (before.vertices.size() != after.vertices.size()) {
    return Change("the number of vertices", std::to_string(before.vertices.size()),
                  std::to_string(after.vertices.size()));
  }
  for (size_t index = 0; index < before.vertices.size(); ++index) {
    const EmittedVertex& old = before.vertices[index];
    const EmittedVertex& now = after.vertices[index];
    const std::string name = "vertex " + std::to_string(index);
    if (old.stream != now.stream || old.strip != now.strip)
      return Change(name, "in " + SpellStrip(old), "in " + SpellStrip(now));
    if (const Difference difference = CompareValues(old.values, now.values)) return name + ", " + *difference;
  }
  return CompareValues(before.values, after.values);
}

// Memory has no types, so each aligned piece that may be a float is looked at.
Difference CompareContents(const Contents& before, const Contents& after) {
  if (before.bytes == after.bytes && before.undefined == after.undefined) return std::nullopt;
  for (size_t offset = 0; offset < before.bytes.size(); ++offset) {
    for (const Type type : {kI8, kI16, kI32, kI64}) {
      if (offset % (type.bits() / 8) != 0 || Matches(before.At(offset, type), after.At(offset, type))) continue;
      const size_t word = offset / 4 * 4;
      return Change("the word at byte " + std::to_string(word), SpellWord(before.At(word)), SpellWord(after.At(word)));
    }
  }
  return std::nullopt;
}

template <class Key>
Difference CompareAll(const char* kind, const std::map<Key, Contents>& before, const std::map<Key, Contents>& after) {
  for (const auto& [key, contents] : before) {
    const auto found = after.find(key);
    if (found == after.end() && !contents.written) continue;
    const Difference difference = found != after.end() ? CompareContents(contents, found->second) : "it is gone";
    if (difference) return kind + (" " + Spell(key)) + ": " + *difference;
  }
  return std::nullopt;
}

void PrintValues(const PortValues& values, const char* indent, std::string& text) {
  for (const auto& [port, scalars] : values) {
    text += indent + Spell(port) + " =";
    for (size_t at = 0; at < scalars.size();
         at += !scalars[at].type.IsVoid() && scalars[at].type.bits() == 64 ? 2 : 1) {
      text += " " + Spell(scalars[at]);
    }
    text += '\n';
  }
}

template <class Key>
void PrintAll(const char* kind, size_t row_bytes, const std::map<Key, Contents>& all, std::string& text) {
  for (const auto& [key, contents] : all) {
    if (!contents.written) continue;
    text += kind + (" " + Spell(key)) + "\n";
    for (size_t row = 0; row < contents.bytes.size(); row += row_bytes) {
      text += "  " + std::to_string(row) + ":";
      for (size_t at = row; at < std::min(row + row_bytes, contents.bytes.size()); at += 4)
        text += " " + SpellWord(contents.At(at));
      text += '\n';
    }
  }
}

}  // namespace

double Scalar::AsFloat() const { return SoftFloat(type.bits(), bits).ToDouble(); }

Scalar Contents::At(size_t offset, Type scalar) const {
  Scalar result{scalar, 0, 0};
  for (size_t at = 0; at < scalar.bits() / 8; ++at) {
    const bool inside = offset + at < bytes.size();
    result.bits |= (inside ? uint64_t{bytes[offset + at]} : 0) << (8 * at);
    result.undefined |= (inside ? uint64_t{undefined[offset + at]} : 0xFF) << (8 * at);
  }
  return result;
}

std::vector<uint32_t> Contents::Words() const {
  std::vector<uint32_t> words(bytes.size() / 4);
  for (size_t at = 0; at < words.size(); ++at) words[at] = static_cast<uint32_t>(At(4 * at).bits);
  return words;
}

std::optional<std::string> Compare(const Outputs& before, const Outputs& after) {
  if (before.invocations.size() != after.invocations.size()) return "the number of invocations differs";
  for (size_t index = 0; index < before.invocations.size(); ++index) {
    if (const Difference difference = CompareInvocation(before.invocations[index], after.invocations[index])) {
      return "invocation " + std::to_string(index) + ": " + *difference;
    }
  }
  if (Difference difference = CompareAll("buffer", before.buffers, after.buffers)) return difference;
  if (Difference difference = CompareAll("buffer", before.addressed_buffers, after.addressed_buffers))
    return difference;
  return CompareAll("image", before.images, after.images);
}

std::string Print(const Outputs& outputs) {
  std::string text;
  for (size_t index = 0; index < outputs.invocations.size(); ++index) {
    const InvocationOutputs& invocation = outputs.invocations[index];
    text += "invocation " + std::to_string(index) + (invocation.discarded ? " is discarded\n" : "\n");
    PrintValues(invocation.values, "  ", text);
    for (const EmittedVertex& vertex : invocation.vertices) {
      text += "  emits to " + SpellStrip(vertex) + "\n";
      PrintValues(vertex.values, "    ", text);
    }
  }
  PrintAll("buffer", 32, outputs.buffers, text);
  PrintAll("buffer", 32, outputs.addressed_buffers, text);
  PrintAll("image", 16, outputs.images, text);
  return text;
}

}  // namespace irpass

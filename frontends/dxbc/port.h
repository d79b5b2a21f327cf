// The variables behind one signature: one for each element, at the location of its register.
#pragma once

#include "registers.h"

#include <irpass/formats/dxbc/signature.h>

namespace irpass::dxbc::frontend {

class Port {
 public:
  struct Element {
    uint32_t mask() const { return FirstLanes(lane_count) << first_lane; }

    SignatureElement source;
    uint32_t first_lane = 0;
    uint32_t lane_count = 0;
    std::optional<BuiltIn> builtin{};
    uint32_t array_index = 0;  // of its first lane, in a built-in array
    bool is_declared = false;
    Interpolation interpolation = Interpolation::kUndefined;
    Value variable{};
  };

  // Patch constants have their locations after those of the control points.
  Port(Context& context, const Signature& signature, SignatureKind kind, uint32_t first_location = 0);

  std::span<Element> elements() { return elements_; }
  // The first location that no element has.
  uint32_t location_stop() const { return first_locations_.back(); }
  // For a port that has an array of vertices or control points. It stays as it is once a variable depends on it.
  void SetVertexCount(uint32_t count);
  // Only the length of an array tells the count, so a port without variables gets a position that nothing reads.
  void KeepVertexCount();

  Value VariableOf(Element& element);
  // `vertex` is none if there is no array of them.
  LaneList Load(Element& element, Value vertex);
  void Store(Element& element, Value vertex, const LaneList& lanes, Registers& registers);
  // The lanes of a register, of which only those in `mask` need be right.
  RegisterLanes Load(uint32_t number, uint32_t mask, Value vertex);

 private:
  static constexpr uint32_t kStreams = 4;

  void Add(const SignatureElement& source, uint32_t rasterized_stream);
  uint32_t ArrayLength(BuiltIn builtin) const;
  Type VariableType(const Element& element);
  Value PointerTo(Element& element, Value vertex, uint32_t lane);

  Context& c_;
  Storage storage_;
  bool is_patch_;
  uint32_t vertex_count_ = 0;
  bool has_variables_ = false;
  std::array<uint32_t, kStreams + 1> first_locations_{};
  ScratchVector<Element> elements_;
};

}  // namespace irpass::dxbc::frontend

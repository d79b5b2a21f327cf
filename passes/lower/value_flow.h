// Where numbers go unchanged, but for their sign and width: through composites, selects, parameters, calls and the
// memory of one invocation.
#pragma once

#include <irpass/ir/shader.h>

namespace irpass {

// A set of the scalars in a value, counted through all its elements. Past 64 they share bits, which only widens sets.
using Scalars = uint64_t;

class ValueFlow {
 public:
  // `also_through` is one more op that hands on its first operand, lane by lane.
  ValueFlow(Shader& shader, Op also_through);

  Scalars AllOf(Value value) const { return AllOf(shader_->TypeOf(value)); }

  // Adds to `marks` each scalar that a marked one may reach, or may have come from.
  void SpreadForward(ValueMap<Scalars>& marks) const { Spread(marks, kForward); }
  void SpreadBackward(ValueMap<Scalars>& marks) const { Spread(marks, kBackward); }

 private:
  static constexpr size_t kForward = 0;
  static constexpr size_t kBackward = 1;

  // Each array has the source's side and then the destination's, so a direction is also the side that it starts at.
  struct Edge {
    std::array<Value, 2> value;
    std::array<uint32_t, 2> next;  // among the edges that have the same value on that side
    Scalars scalars;               // of the source
    int shift;
  };

  // Where a pointer leads. One into other memory has no offsets.
  struct Place {
    Value variable;
    Scalars offsets = 0;
  };

  uint32_t SizeOf(Type type) const;
  Scalars AllOf(Type type) const;
  int OffsetOf(Type type, uint32_t index) const;
  // Of an element, or of them all if the index is not a constant.
  Scalars OffsetsOf(Type type, Value index) const;

  void Connect(Value from, Value to, Scalars scalars = ~Scalars{0}, int shift = 0);
  void ConnectPart(Value part, Value whole, Scalars offsets);
  void ConnectWhole(Value whole, Value part, Scalars offsets);
  void ConnectParams(Value label, Value user, uint32_t first_operand);
  void AddComposite(Value value);
  void AddAccess(Value value);
  void Add(Value value);
  void Spread(ValueMap<Scalars>& marks, size_t direction) const;

  Shader* shader_;
  Op also_through_;
  Value function_;
  ScratchVector<Edge> edges_;
  ScratchVector<uint32_t> sizes_;  // of each described type
  ValueMap<std::array<uint32_t, 2>> first_edges_;
  ValueMap<Place> places_;
};

}  // namespace irpass

// Taking vectors apart.
#pragma once

#include <irpass/ir/builder.h>

namespace irpass {

// One lane of a vector, with no instruction if it is a constant or was constructed from scalars. A scalar is itself.
Value LaneOf(Builder& b, Value vector, uint32_t lane);

// Lanes 0 to `count` - 1.
Value FirstLanes(Builder& b, Value vector, uint32_t count);

// A vector of what `Value lane(uint32_t)` builds, or for a scalar type what it builds for lane 0.
template <class Lane>
Value BuildLanes(Builder& b, Type type, Lane lane) {
  std::array<Value, kMaxLanes> lanes;
  for (uint32_t index = 0; index < type.lanes(); ++index) lanes[index] = lane(index);
  return type.IsScalar() ? lanes[0] : b.Construct(type, Values(lanes).first(type.lanes()));
}

// A `lanewise` instruction again, with one instruction for each lane.
Value Scalarized(Builder& b, Value instruction);

// What `extract_dynamic` and `insert_dynamic` give. An index that is out of range reads lane 0, and writes none.
Value ExtractBySelects(Builder& b, Value vector, Value index);
Value InsertBySelects(Builder& b, Value vector, Value scalar, Value index);

}  // namespace irpass

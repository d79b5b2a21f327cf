#include "code.h"

namespace irpass::dxbc::backend {

Code::Code(Scratch& memory)
    : scratch(memory),
      operations(1, Operation{}, memory),
      arguments(memory),
      temps(1, Temp{}, memory),
      places(1, Place{}, memory),
      place_index_(memory) {}

Slice<Argument> Code::AddArguments(llvm::ArrayRef<Argument> added) {
  const Slice<Argument> slice{static_cast<uint32_t>(arguments.size()), static_cast<uint32_t>(added.size())};
  for (const Argument& argument : added) arguments.push_back(argument);
  return slice;
}

Lane Code::LaneOf(const Place& place, uint32_t component) {
  uint32_t hash = Raw(place.type);
  for (size_t at = 0; at < place.index_count; ++at)
    hash = HashStep(hash, place.indices[at] + (place.relative[at] << 12));
  uint32_t& index = place_index_.FindOrAdd(hash, [&](uint32_t other) { return places[other] == place; });
  if (index == 0) {
    index = static_cast<uint32_t>(places.size());
    places.push_back(place);
  }
  return {component, index, Lane::Kind::kPlace};
}

TempId Code::GroupOf(TempId temp) {
  while (temps[temp].group != temp) temp = temps[temp].group = temps[temps[temp].group].group;
  return temp;
}

}  // namespace irpass::dxbc::backend

// Loads and stores, lane by lane. Inputs and constants are operands as they stand, and so take no instruction.
#include "selector.h"

namespace irpass::dxbc::backend {
namespace {

using Space = Address::Space;
using Role = Port::Role;

bool IsSet(const Lane& lane) { return lane.kind != Lane::Kind::kUndefined; }

}  // namespace

const Port& Selector::PortAt(const Address& address, uint32_t offset) {
  static constexpr Port kOutOfRange;
  const Port& port = offset / 4 < address.port_count ? ports_[address.id + (offset / 4)] : kOutOfRange;
  if (port.role == Role::kUnsupported) {
    target_.Fail(port.number != 0 ? "DXBC has no built-in " + std::string(NameOf(static_cast<BuiltIn>(port.number)))
                                  : "an input or output is not in the original signature");
  }
  return port;
}

Lane Selector::PortLane(const Port& port, Subscript vertex) {
  const bool has_vertex = port.type == OperandType::kInputControlPoint ||
                          port.type == OperandType::kOutputControlPoint ||
                          (port.type == OperandType::kInput && target_.input_vertices != 0);
  Place place{.type = port.type, .precision = port.precision, .owner = port.stream};
  if (has_vertex) {
    const uint32_t count =
        port.type == OperandType::kOutputControlPoint ? target_.output_control_points : target_.input_vertices;
    if (vertex.temp == 0 && vertex.offset >= count) return {};
    place.relative[0] = vertex.temp;
    place.indices[place.index_count++] = vertex.offset;
  }
  if (port.has_index) place.indices[place.index_count++] = port.register_index;
  return code_.LaneOf(place, port.component);
}

Lane Selector::HostLane(uint32_t number) {
  return RowLane({.space = Space::kConstant, .id = resources_.host_constants()}, number * 4);
}

Lane Selector::LoadPort(const Address& address, uint32_t offset) {
  const Port& port = PortAt(address, offset);
  switch (port.role) {
    case Role::kRegister:
      return PortLane(port, address.subscript);
    case Role::kReciprocal:
      return reciprocal_w_ = e_.ComputeOne(Opcode::kDiv, {FloatLane(1), PortLane(port, {})});
    case Role::kNonZero:
      return e_.ComputeOne(Opcode::kINe, {PortLane(port, {}), Lane::Immediate(0)});
    case Role::kOwnCoverage:
      return e_.ComputeOne(Opcode::kAnd, {code_.LaneOf({.type = OperandType::kInputCoverage}, 0),
                                          e_.ComputeOne(Opcode::kIShl, {Lane::Immediate(1), PortLane(port, {})})});
    case Role::kSamplePosition: {
      // Direct3D measures from the pixel's centre, and Vulkan from its corner.
      const Lane offset = code_.NewTemp();
      e_.Add(Opcode::kSamplePos, {Into(offset), Lanewise(code_.LaneOf({.type = OperandType::kRasterizer}, port.number)),
                                  Scalar(PortLane(port, {}))});
      return e_.ComputeOne(Opcode::kAdd, {offset, FloatLane(0.5F)});
    }
    case Role::kPlusHost:
      return e_.ComputeOne(Opcode::kIAdd, {PortLane(port, {}), HostLane(port.number)});
    case Role::kHost:
      return HostLane(port.number);
    case Role::kConstant:
      return Lane::Immediate(port.number);
    default:
      return {};
  }
}

void Selector::MoveByPlace(LaneView targets, LaneView sources) {
  for (size_t first = 0, stop = 0; first < targets.size(); first = stop) {
    while (stop < targets.size() && stop - first < 4 && targets[stop].place == targets[first].place) ++stop;
    e_.Add(Opcode::kMov, {Into(targets.slice(first, stop - first)), Lanewise(sources.slice(first, stop - first))});
  }
}

void Selector::StorePorts(const Address& address, llvm::ArrayRef<uint32_t> offsets, LaneView lanes) {
  Lanes targets;
  Lanes sources;
  for (size_t lane = 0; lane < offsets.size(); ++lane) {
    if (!IsSet(lanes[lane])) continue;
    const Port& port = PortAt(address, offsets[lane]);
    if (port.role == Role::kConstant && lanes[lane] != Lane::Immediate(port.number)) {
      target_.Notice("the point size is left out: Direct3D's points are one pixel wide");
    }
    if (port.role != Role::kRegister) continue;
    targets.push_back(PortLane(port, {}));
    sources.push_back(lanes[lane]);
  }
  MoveByPlace(targets, sources);
}

Lane Selector::RowLane(const Address& address, uint32_t offset) {
  Place place{.type = OperandType::kImmediateConstantBuffer};
  if (address.space == Space::kConstant) place = resources_.PlaceOf(address.id, address.subscript);
  if (address.space == Space::kArray)
    place = {.type = OperandType::kIndexableTemp, .index_count = 1, .indices = {address.id}};
  if (!IsSet(address.rows)) {
    // A constant index past the end is undefined, but must not be written.
    const size_t table_rows = resources_.immediate_constants.size() / 4;
    const size_t own_rows = address.space == Space::kArray ? arrays_[address.id] : table_rows;
    if (offset / 16 >= (address.space == Space::kConstant ? resources_[address.id].rows : own_rows)) return {};
    if (address.space == Space::kTable) return Lane::Immediate(resources_.immediate_constants[offset / 4]);
  }
  place.relative[place.index_count] = IsSet(address.rows) ? address.rows.value : 0;
  place.indices[place.index_count++] = offset / 16;
  return code_.LaneOf(place, (offset / 4) % 4);
}

// Registers can only be indexed by whole rows, so the row is read and the lane chosen by two bits of the offset.
Lane Selector::LoadAtRunTimeLane(const Address& address, uint32_t offset) {
  const Lane bytes = offset == 0 ? address.bytes : Scale(address.bytes, 1, Lane::Immediate(offset));
  Address row = address;
  row.bytes = {};
  row.rows = Lane::Temp(e_.AsIndex(Scale(e_.ComputeOne(Opcode::kUShr, {bytes, Lane::Immediate(4)}), 1, address.rows)));
  row.location = {kI32.WithLanes(4)};
  const Lanes lanes = Load(row);
  const Lanes bits = e_.Compute(Opcode::kAnd, {bytes, Lanes{Lane::Immediate(8), Lane::Immediate(4)}});
  const Lanes pair = e_.Compute(Opcode::kMovC, {bits[0], LaneView(lanes).drop_front(2), LaneView(lanes).take_front(2)});
  return e_.ComputeOne(Opcode::kMovC, {bits[1], pair[1], pair[0]});
}

// In an x#, only the lanes of one vector are indexed by bytes.
void Selector::StoreAtRunTimeLane(const Address& address, Lane lane) {
  const uint32_t within = address.location.offset % 16;
  Address row = address;
  row.bytes = {};
  row.location = {kI32.WithLanes(4), address.location.offset - within};
  Lanes offsets;
  for (uint32_t offset = 0; offset < 16; offset += 4) offsets.push_back(Lane::Immediate(offset - within));
  Store(row, e_.Compute(Opcode::kMovC,
                        {e_.Compute(Opcode::kIEq, {address.bytes, offsets}), e_.WithoutModifiers(lane), Load(row)}));
}

Lane Selector::BufferLane(const Address& address, uint32_t component) {
  if (address.space != Space::kShared)
    return code_.LaneOf(resources_.PlaceOf(address.id, address.subscript), component);
  return code_.LaneOf({.type = OperandType::kSharedMemory, .index_count = 1, .indices = {address.id}}, component);
}

Address Selector::WordAt(Address address, uint32_t offset) {
  if (address.stride != 0 && !IsSet(address.structure)) {
    address.structure = Lane::Immediate(offset / address.stride);
    offset %= address.stride;
  }
  address.location.offset = offset;
  return address;
}

llvm::SmallVector<Argument, 2> Selector::WordArguments(const Address& word) {
  Lane offset = Lane::Immediate(word.location.offset);
  if (IsSet(word.bytes)) offset = word.location.offset == 0 ? word.bytes : Scale(word.bytes, 1, offset);
  if (word.stride == 0) return {Scalar(offset)};
  return {Scalar(word.structure), Scalar(offset)};
}

bool Selector::Continues(const Transfer& transfer, const Address& word) const {
  const Address& first = transfer.address;
  return transfer.block == e_.block() && first.space == word.space && first.id == word.id &&
         first.subscript.offset == word.subscript.offset && first.subscript.temp == word.subscript.temp &&
         first.structure == word.structure && first.bytes == word.bytes &&
         word.location.offset - first.location.offset < 16;
}

Lane Selector::LoadWord(const Address& word) {
  last_store_ = {};
  if (!Continues(last_load_, word) || code_.ArgumentsOf(code_.operations[last_load_.operation])[0].count == 4) {
    llvm::SmallVector<Argument, 4> arguments = {Into({})};
    arguments.append(WordArguments(word));
    arguments.push_back(Lanewise({}));
    e_.Add(word.stride != 0 ? Opcode::kLdStructured : Opcode::kLdRaw, arguments);
    last_load_ = {static_cast<uint32_t>(code_.operations.size()) - 1, e_.block(), word};
  }
  const Lane source = BufferLane(word, (word.location.offset - last_load_.address.location.offset) / 4);
  const Lane result = code_.NewTemp();
  code_.temps[result.value].definition = last_load_.operation;
  const std::span<Argument> arguments = code_.ArgumentsOf(code_.operations[last_load_.operation]);
  arguments.front().storage[arguments.front().count++] = result;
  arguments.back().storage[arguments.back().count++] = source;
  return result;
}

// A store of the next word takes over the store before it.
void Selector::StoreWord(const Address& word, Lane lane) {
  if (word.space == Space::kBuffer && resources_[word.id].register_class() != RegisterClass::kUav)
    return target_.Fail("a buffer that is declared read-only is written");
  last_load_ = {};
  if (Continues(last_store_, word) &&
      word.location.offset == last_store_.address.location.offset + (4 * last_store_.stored.size())) {
    code_.operations[last_store_.operation] = {};
  } else {
    last_store_ = {0, e_.block(), word};
  }
  last_store_.stored.push_back(lane);
  Lanes targets;
  while (targets.size() < last_store_.stored.size())
    targets.push_back(BufferLane(word, static_cast<uint32_t>(targets.size())));
  llvm::SmallVector<Argument, 4> arguments = {Into(targets)};
  arguments.append(WordArguments(last_store_.address));
  arguments.push_back(Lanewise(last_store_.stored));
  e_.Add(word.stride != 0 ? Opcode::kStoreStructured : Opcode::kStoreRaw, arguments);
  last_store_.operation = static_cast<uint32_t>(code_.operations.size()) - 1;
}

Lanes Selector::Load(Address address) {
  Lanes lanes;
  if (address.space == Space::kInterface && std::exchange(address.awaits_subscript, false)) {
    const uint32_t count = layout_.ElementCount(address.location.type);
    address.location.type = shader_.ElementType(address.location.type, 0);
    for (; address.subscript.offset < count; ++address.subscript.offset) lanes.append(Load(address));
    return lanes;
  }
  llvm::SmallVector<uint32_t, 16> offsets;
  layout_.AppendOffsets(address.location, PackingOf(address), offsets);
  for (const uint32_t offset : offsets) {
    if (address.space == Space::kInterface) {
      lanes.push_back(LoadPort(address, offset));
    } else if (address.space == Space::kBuffer || address.space == Space::kShared) {
      lanes.push_back(LoadWord(WordAt(address, offset)));
    } else if (address.space == Space::kConstant || address.space == Space::kArray || address.space == Space::kTable) {
      lanes.push_back(IsSet(address.bytes) ? LoadAtRunTimeLane(address, offset) : RowLane(address, offset));
    } else {
      lanes.push_back(LoadRasterizer(address, offset));
    }
  }
  if (address.space != Space::kArray || IsSet(address.bytes)) return lanes;
  // An x# changes, and so is read at once.
  for (size_t first = 0, stop = 0; first < lanes.size(); first = stop) {
    while (stop < lanes.size() && stop - first < 4 && lanes[stop].place == lanes[first].place) ++stop;
    std::ranges::copy(e_.Compute(Opcode::kMov, {LaneView(lanes).slice(first, stop - first)}), lanes.begin() + first);
  }
  return lanes;
}

// The frontend has the host supply the rasterizer's sample count, and what class linkage needs.
Lane Selector::LoadRasterizer(const Address& address, uint32_t offset) {
  if (address.space != Space::kRasterizer || offset >= 16 || IsSet(address.rows)) {
    target_.Fail(address.space == Space::kRasterizer ? "class linkage cannot be written back as DXBC"
                                                     : "DXBC cannot load through this pointer");
    return {};
  }
  const Lane count = code_.NewTemp();
  e_.Add(Opcode::kSampleInfo, {Into(count), Lanewise(code_.LaneOf({.type = OperandType::kRasterizer}, 0))},
         Raw(Control::kReturnUint));
  return count;
}

void Selector::Store(Address address, LaneView lanes) {
  if (target_.error) return;
  // A hull shader writes only its own control point, which has been made the first.
  if (address.space == Space::kInterface && address.awaits_subscript)
    address.location.type = shader_.ElementType(address.location.type, 0);
  llvm::SmallVector<uint32_t, 16> offsets;
  layout_.AppendOffsets(address.location, PackingOf(address), offsets);
  if (address.space == Space::kInterface) return StorePorts(address, offsets, lanes);
  if (address.space == Space::kTable) return;
  if (address.space == Space::kBuffer || address.space == Space::kShared) {
    const Lanes plain = e_.WithoutModifiers(lanes);
    for (size_t lane = 0; lane < offsets.size(); ++lane) StoreWord(WordAt(address, offsets[lane]), plain[lane]);
    return;
  }
  if (address.space != Space::kArray || (IsSet(address.bytes) && lanes.size() != 1))
    return target_.Fail("DXBC cannot store through this pointer");
  if (IsSet(address.bytes)) return StoreAtRunTimeLane(address, lanes[0]);
  Lanes targets;
  for (const uint32_t offset : offsets) targets.push_back(RowLane(address, offset));
  if (std::ranges::all_of(targets, IsSet)) MoveByPlace(targets, lanes);
}

void Selector::SelectArrayLength(Value value) {
  const Address address = AddressOf(shader_.Operand(value, 0));
  if (address.space != Space::kBuffer) return Refuse(value);
  Lane length = code_.NewTemp();
  e_.Add(Opcode::kBufInfo, {Into(length), Lanewise(BufferLane(address, 0))});
  if (address.stride == 0) {
    const Location array = layout_.ElementOf(address.location, shader_.ImmediateOf(value), Packing::kDeclared);
    const uint32_t stride = layout_.StrideOf(array, Packing::kDeclared);
    if (array.offset != 0) length = e_.ComputeOne(Opcode::kIAdd, {length, Lane::Immediate(0 - array.offset)});
    length = stride == 4 ? e_.ComputeOne(Opcode::kUShr, {length, Lane::Immediate(2)})
                         : e_.ComputeOne(Opcode::kUDiv, {length, Lane::Immediate(stride)});
  }
  Define(value, length);
}

void Selector::SelectInterpolation(Value value) {
  const Address address = AddressOf(shader_.Operand(value, 0));
  if (address.space != Space::kInterface || !target_.Is(ProgramType::kPixel) || shader_.TypeOf(value).bits() != 32)
    return Refuse(value);
  const Lanes input = Load(address);
  const Lanes result = e_.NewTemps(input.size());
  const Op op = shader_.OpOf(value);
  if (op == Op::kInterpolateAtCentroid) {
    e_.Add(Opcode::kEvalCentroid, {Into(result), Lanewise(input)});
  } else if (op == Op::kInterpolateAtSample) {
    e_.Add(Opcode::kEvalSampleIndex, {Into(result), Lanewise(input), Scalar(OperandLanes(value, 1)[0])});
  } else {
    // In sixteenths of a pixel, from -8 to 7.
    const Lanes scaled =
        e_.Compute(Opcode::kRoundNi, {e_.Compute(Opcode::kMul, {OperandLanes(value, 1), FloatLane(16)})});
    const Lanes offset = e_.Compute(Opcode::kFToI, {e_.Compute(Opcode::kMin, {scaled, FloatLane(7)})});
    e_.Add(Opcode::kEvalSnapped, {Into(result), Lanewise(input), Vector(offset)});
  }
  Define(value, result);
}

}  // namespace irpass::dxbc::backend

// Variables get their memory, and access chains become offsets.
#include <irpass/passes/alias.h>

#include "selector.h"

#include <bit>

namespace irpass::dxbc::backend {

using Space = Address::Space;

// A variable that only ever holds one constant can be a table in the immediate buffer.
void Selector::SurveyVariables() {
  for (const Value value : shader_.Code()) {
    if (shader_.OpOf(value) != Op::kStore && !shader_.Is(value, Traits::kIsAtomic)) continue;
    const Value pointer = shader_.Operand(value, 0);
    const Storage storage = shader_.StorageOf(pointer);
    if (storage != Storage::kFunction && storage != Storage::kPrivate) continue;
    const Value root = RootOf(shader_, pointer);
    const Value stored = shader_.Operand(value, 1);
    const Value constant =
        pointer == root && shader_.IsConstant(stored) && shader_.OperandCount(root) == 0 ? stored : Value();
    const auto [entry, is_first] = contents_.try_emplace(root.index(), constant);
    if (!is_first && entry->second != constant) entry->second = {};
  }
  // A private variable's initial value is stored before anything else happens.
  for (const Value global : shader_.Globals()) {
    if (contents_.count(global.index()) != 0) AddressOf(global);
  }
}

const Address& Selector::AddressOf(Value pointer) {
  if (address_of_.Get(pointer) == 0) {
    if (shader_.OpOf(pointer) == Op::kVariable) {
      Bind(pointer, DeclareVariable(pointer));
    } else {
      Refuse(pointer);
    }
  }
  return addresses_[address_of_.Get(pointer)];
}

// Vulkan's memory model says on each access what Direct3D says on the view.
Address Selector::AccessedBy(Value load_or_store) {
  const Address address = AddressOf(shader_.Operand(load_or_store, 0));
  const auto access = shader_.ImmediateOf<MemoryAccess>(load_or_store);
  if (address.space == Space::kBuffer && Has(access, MemoryAccess::kNonPrivate | MemoryAccess::kVolatile))
    resources_[address.id].is_coherent = true;
  return address;
}

void Selector::Bind(Value pointer, const Address& address) {
  address_of_[pointer] = static_cast<uint32_t>(addresses_.size());
  addresses_.push_back(address);
}

Address Selector::DeclareVariable(Value variable) {
  Address address{.location = {shader_.PointeeOf(variable)}};
  const Type type = address.location.type;
  switch (shader_.StorageOf(variable)) {
    case Storage::kInput:
    case Storage::kOutput:
      address.space = Space::kInterface;
      address.id = static_cast<uint32_t>(ports_.size());
      address.awaits_subscript = IsPerVertex(shader_, target_.entry().stage, variable);
      interface_.Map(shader_, layout_, phase_, variable, ports_);
      address.port_count = static_cast<uint32_t>(ports_.size()) - address.id;
      return address;
    case Storage::kFunction:
    case Storage::kPrivate:
      return DeclareArray(variable, address);
    case Storage::kWorkgroup: {
      // The frontend makes raw memory an array of words.
      const bool is_raw =
          shader_.KindOf(type) != TypeKind::kArray || (target_.FromDxbc() && shader_.ElementType(type, 0) == kI32);
      if (!target_.Is(ProgramType::kCompute)) target_.Fail("in DXBC only compute shaders have shared memory");
      if (type.IsDescribed() && shader_.Find(shader_.Describe(type).attributes, Decoration::kBlock))
        target_.Fail("DXBC cannot express shared memory with a layout of its own");
      address.space = Space::kShared;
      address.id = static_cast<uint32_t>(resources_.shared.size());
      address.stride = is_raw ? 0 : layout_.StrideOf(address.location, Packing::kTight);
      resources_.shared.push_back({layout_.SizeOf(type, Packing::kTight), address.stride});
      return address;
    }
    default:
      return DeclareResource(variable, address);
  }
}

Address Selector::DeclareResource(Value variable, Address address) {
  address.id = resources_.Find(variable);
  if (address.id == Resources::kNone) {
    target_.Fail("DXBC has nothing like this " + std::string(NameOf(shader_.StorageOf(variable))) + " variable");
    return {};
  }
  const Resource& resource = resources_[address.id];
  address.awaits_subscript = shader_.KindOf(address.location.type) == TypeKind::kArray;
  address.stride = resource.stride;
  address.space = shader_.StorageOf(variable) == Storage::kUniformConstant ? Space::kHandle : Space::kBuffer;
  if (resource.register_class() == RegisterClass::kConstantBuffer) address.space = Space::kConstant;
  if (resource.register_class() == RegisterClass::kHost) address.space = Space::kRasterizer;
  if (target_.FromDxbc() && resource.variable != variable) address.space = Space::kCounter;
  return address;
}

Address Selector::DeclareArray(Value variable, Address address) {
  constexpr uint32_t kMaxRows = 4096;
  const uint32_t rows = layout_.SizeOf(address.location.type, Packing::kRows) / 16;
  target_.Limit(rows, kMaxRows + (target_.FromDxbc() ? 1 : 0), "rows in one array");
  if (target_.error) return {};
  const Value initial =
      shader_.OperandCount(variable) != 0 ? shader_.Operand(variable, 0) : shader_.Undef(address.location.type);
  const Value contents = contents_.count(variable.index()) != 0 ? contents_.lookup(variable.index()) : initial;
  if (!shader_.IsConstant(contents)) {
    address.space = Space::kArray;
    address.id = static_cast<uint32_t>(arrays_.size());
    arrays_.push_back(std::max(rows, 1U));
    if (shader_.OperandCount(variable) != 0) Store(address, LanesOf(initial));
    return address;
  }

  // Inlining and unrolling make many variables for one table.
  std::vector<uint32_t>& words = resources_.immediate_constants;
  const auto [table, is_new] = tables_.try_emplace(contents.index(), static_cast<uint32_t>(words.size()) * 4);
  address.space = Space::kTable;
  address.location.offset = table->second;
  if (!is_new) return address;
  words.resize(words.size() + (size_t{rows} * 4));
  llvm::SmallVector<uint32_t, 16> offsets;
  layout_.AppendOffsets(address.location, Packing::kRows, offsets);
  const Lanes lanes = LanesOf(contents);
  for (size_t lane = 0; lane < lanes.size() && !target_.error; ++lane) words[offsets[lane] / 4] = lanes[lane].value;
  return address;
}

Packing Selector::PackingOf(const Address& address) {
  if (address.space == Space::kInterface || address.space == Space::kShared) return Packing::kTight;
  return address.space == Space::kArray || address.space == Space::kTable ? Packing::kRows : Packing::kDeclared;
}

void Selector::SelectAccess(Value access) {
  Address address = AddressOf(shader_.Operand(access, 0));
  address.subscript.non_uniform |= Has(shader_.FlagsOf(access), Flags::kNonUniform);
  if (shader_.OpOf(access) == Op::kTexelPointer) {
    address.space = Space::kTexel;
    address.coordinate = shader_.Operand(access, 1);
  } else {
    for (uint32_t at = 1; at < shader_.OperandCount(access) && !target_.error; ++at)
      AddIndex(address, shader_.Operand(access, at));
  }
  Bind(access, address);
}

// A part for run time, undefined if there is none, and a constant to add to it.
std::pair<Lane, uint32_t> Selector::SplitIndex(Value& index, bool is_clamped) {
  constexpr uint64_t kMaxOffset = 1U << 16;
  // The frontend clamps for Vulkan's sake what the original did not.
  if (is_clamped && shader_.OpOf(index) == Op::kUMin && shader_.IsConstant(shader_.Operand(index, 1)))
    index = shader_.Operand(index, 0);
  if (shader_.IsConstantOrUndef(index)) return {{}, LanesOf(index)[0].value};
  for (uint32_t side = 0; side < 2 && shader_.OpOf(index) == Op::kIAdd; ++side) {
    const uint64_t offset = shader_.SplatBits(shader_.Operand(index, side)).value_or(kMaxOffset);
    if (offset >= kMaxOffset) continue;
    index = shader_.Operand(index, 1 - side);
    return {LanesOf(index)[0], static_cast<uint32_t>(offset)};
  }
  return {LanesOf(index)[0], 0};
}

Lane Selector::Scale(Lane index, uint32_t factor, Lane addend) {
  const bool adds = addend.kind != Lane::Kind::kUndefined;
  if (factor == 1 && !adds) return index;
  if (adds && factor == 1) return e_.ComputeShared(Opcode::kIAdd, {index, addend});
  if (adds) return e_.ComputeShared(Opcode::kIMad, {index, Lane::Immediate(factor), addend});
  if (std::has_single_bit(factor))
    return e_.ComputeShared(Opcode::kIShl, {index, Lane::Immediate(std::countr_zero(factor))});
  return e_.ComputeShared(Opcode::kIMul, {index, Lane::Immediate(factor)}, 1);
}

void Selector::AddIndex(Address& address, Value index) {
  const Packing packing = PackingOf(address);
  const bool is_clamped = target_.FromDxbc() && packing == Packing::kRows;
  const Value given = index;
  auto [dynamic, constant] = SplitIndex(index, is_clamped);
  const bool is_dynamic = dynamic.kind != Lane::Kind::kUndefined;
  const bool is_array = shader_.KindOf(address.location.type) == TypeKind::kArray;
  if (std::exchange(address.awaits_subscript, false)) {
    address.subscript.offset = constant;
    address.subscript.temp = is_dynamic ? e_.AsIndex(dynamic) : 0;
    address.subscript.non_uniform |= Has(shader_.FlagsOf(given), Flags::kNonUniform);
    address.location.type = shader_.ElementType(address.location.type, 0);
    return;
  }
  if (is_array && address.stride != 0 && address.structure.kind == Lane::Kind::kUndefined) {
    address.structure = is_dynamic ? LanesOf(given)[0] : Lane::Immediate(constant);
    address.location.type = shader_.ElementType(address.location.type, 0);
    return;
  }

  // A constant part could take a lane out of its vector's row, and the rest would not bring it back.
  if (is_dynamic && address.space == Space::kArray && address.location.type.IsPrimitive()) {
    index = given;
    dynamic = LanesOf(given)[0];
    constant = 0;
  }
  const uint32_t stride = is_dynamic ? layout_.StrideOf(address.location, packing) : 0;
  address.location = layout_.ElementOf(address.location, constant, packing);
  if (!is_dynamic) return;
  const bool counts_bytes = address.space == Space::kBuffer || address.space == Space::kShared;
  if (!counts_bytes && stride % 16 == 0) {
    address.rows = Lane::Temp(e_.AsIndex(Scale(dynamic, stride / 16, address.rows)));
    return;
  }
  // The frontend divides a byte offset by four.
  const Op op = shader_.OpOf(index);
  const uint64_t operand =
      op == Op::kUShr || op == Op::kIAnd ? shader_.SplatBits(shader_.Operand(index, 1)).value_or(0) : 0;
  const bool was_bytes = target_.FromDxbc() && stride == 4 && op == Op::kUShr && operand == 2;
  if (was_bytes || (op == Op::kIAnd && static_cast<uint32_t>(~operand * stride) == 0 && std::has_single_bit(stride)))
    dynamic = OperandLanes(index, 0)[0];
  address.bytes = Scale(dynamic, was_bytes ? 1 : stride, address.bytes);
}

}  // namespace irpass::dxbc::backend

// Records refer to each other by offset, so each is reserved first and filled in as what it names is appended.
#include <irpass/formats/dxbc/words.h>

#include "reflection.h"

namespace irpass::dxbc::backend {
namespace {

// D3D_SHADER_INPUT_TYPE, D3D_SHADER_VARIABLE_CLASS and D3D_SHADER_VARIABLE_TYPE.
enum class InputType : uint8_t {
  kConstantBuffer = 0,
  kTexture = 2,
  kSampler = 3,
  kTypedUav = 4,
  kStructured = 5,
  kStructuredUav = 6,
  kRaw = 7,
  kRawUav = 8,
  kCountedUav = 11,
};
enum class VariableClass : uint8_t { kScalar = 0, kVector = 1, kMatrixOfRows = 2, kMatrixOfColumns = 3, kStruct = 5 };
enum class VariableType : uint8_t { kVoid = 0, kBool = 1, kInt = 2, kFloat = 3, kUint = 19, kDouble = 39 };

InputType InputTypeOf(const Resource& resource) {
  using enum InputType;
  const bool is_uav = resource.register_class() == RegisterClass::kUav;
  if (resource.register_class() == RegisterClass::kConstantBuffer) return kConstantBuffer;
  if (resource.register_class() == RegisterClass::kSampler) return kSampler;
  if (resource.has_counter) return kCountedUav;
  if (resource.dimension == Dimension::kStructuredBuffer) return is_uav ? kStructuredUav : kStructured;
  if (resource.dimension == Dimension::kRawBuffer) return is_uav ? kRawUav : kRaw;
  return is_uav ? kTypedUav : kTexture;
}

VariableType VariableTypeOf(Type type) {
  if (type.IsFloat()) return type.bits() == 64 ? VariableType::kDouble : VariableType::kFloat;
  if (type.IsBool()) return VariableType::kBool;
  return type.IsSignedInt() ? VariableType::kInt : VariableType::kUint;
}

class DefinitionWriter {
 public:
  DefinitionWriter(const Target& target, Layout& layout) : target_(target), shader_(target.shader), layout_(layout) {}

  std::vector<std::byte> Write(std::span<const Resource* const> resources) {
    constexpr std::array<uint32_t, 6> kStageCodes = {0xFFFF, 0xFFFE, 0x4753, 0x4853, 0x4453, 0x4353};
    const Version version = target_.version;
    const uint32_t binding_words = version.AtLeast(5, 1) ? 10 : 8;
    const auto buffer_count =
        static_cast<uint32_t>(std::ranges::count(resources, RegisterClass::kConstantBuffer, &Resource::register_class));
    words_.reserve(256);
    Reserve(IsModel5() ? 15 : 7);
    const uint32_t bindings = Reserve(binding_words * resources.size());
    // As in fxc's output, the names directly follow the bindings. Wine's D3DReflect looks for them nowhere else.
    llvm::SmallVector<uint32_t, 16> names;
    for (uint32_t index = 0; index < resources.size(); ++index) names.push_back(AddText(UniqueName(resources, index)));
    const uint32_t buffers = Reserve(6 * size_t{buffer_count});
    Fill(0, {buffer_count, buffer_count != 0 ? buffers : 0, static_cast<uint32_t>(resources.size()), bindings,
             (kStageCodes[Raw(version.type)] << 16) | (version.major << 8) | version.minor, 0, AddText("irpass")});
    if (IsModel5())
      Fill(28, {version.minor == 0 ? 0x31314452U : 0x25441313U, 60, 24, 4 * binding_words, 40, 36, 12, 0});

    uint32_t next_buffer = buffers;
    for (uint32_t index = 0; index < resources.size(); ++index) {
      const Resource& resource = *resources[index];
      const uint32_t name = names[index];
      WriteBinding(bindings + (4 * binding_words * index), resource, name);
      if (resource.register_class() == RegisterClass::kConstantBuffer)
        WriteBuffer(std::exchange(next_buffer, next_buffer + 24), resource, name);
    }
    const std::span<const std::byte> bytes = std::as_bytes(std::span(words_));
    return {bytes.begin(), bytes.end()};
  }

 private:
  struct Variable {
    std::string_view name;
    Location location;
  };

  bool IsModel5() const { return target_.version.major >= 5; }

  // These give and take offsets in bytes.
  uint32_t Reserve(size_t count) {
    words_.resize(words_.size() + count);
    return static_cast<uint32_t>(4 * (words_.size() - count));
  }
  void Fill(uint32_t offset, std::initializer_list<uint32_t> values) {
    std::ranges::copy(values, words_.begin() + (offset / 4));
  }
  uint32_t AddText(std::string_view text) {
    const uint32_t offset = Reserve((text.size() / 4) + 1);
    words_.back() = 0xABABABAB;
    char* characters = reinterpret_cast<char*>(words_.data()) + offset;
    *std::ranges::copy(text, characters).out = '\0';
    return offset;
  }

  // Applications look resources up by name.
  static std::string UniqueName(std::span<const Resource* const> resources, uint32_t index) {
    const Resource& resource = *resources[index];
    if (resource.name.empty()) return NameOf(resource.assignment.target);
    const auto namesakes = std::ranges::count(resources, resource.name, &Resource::name);
    const bool is_combined_sampler = resource.register_class() == RegisterClass::kSampler &&
                                     std::ranges::count(resources, resource.variable, &Resource::variable) == 2;
    if (is_combined_sampler) return std::string(resource.name) + "_sampler";
    const auto own = std::ranges::count(resources, resource.variable, &Resource::variable);
    return std::string(resource.name) + (namesakes > own ? "_" + NameOf(resource.assignment.target) : "");
  }

  void WriteBinding(uint32_t at, const Resource& resource, uint32_t name) {
    // D3D_SRV_DIMENSION, by Dimension.
    constexpr std::array<uint32_t, 13> kDimensions = {0, 1, 2, 4, 6, 8, 9, 3, 5, 7, 10, 1, 1};
    constexpr uint32_t kComparisonSampler = 0x2;
    constexpr uint32_t kFourChannels = 0xC;
    const bool is_view = resource.dimension != Dimension::kUnknown;
    const bool is_typed = is_view && resource.dimension < Dimension::kRawBuffer;
    const bool is_multisampled =
        resource.dimension == Dimension::kTexture2DMs || resource.dimension == Dimension::kTexture2DMsArray;
    const Register& target = resource.assignment.target;
    Fill(at,
         {name, Raw(InputTypeOf(resource)), is_view ? Raw(resource.returns) : 0U, kDimensions[Raw(resource.dimension)],
          is_typed && !is_multisampled ? UINT32_MAX : resource.stride, target.index, resource.count,
          (resource.compares ? kComparisonSampler : 0) | (is_typed ? kFourChannels : 0)});
    if (target_.version.AtLeast(5, 1)) Fill(at + 32, {target.space, resource.id});
  }

  llvm::SmallVector<Variable, 16> MembersOf(Type type) {
    llvm::SmallVector<Variable, 16> members;
    for (const Member& member : shader_.Members(type)) {
      members.push_back({shader_.View(member.name),
                         layout_.ElementOf({type}, static_cast<uint32_t>(members.size()), Packing::kDeclared)});
    }
    return members;
  }

  uint32_t AddName(const Variable& variable) {
    return variable.name.empty() ? AddText("at" + std::to_string(variable.location.offset)) : AddText(variable.name);
  }

  void WriteBuffer(uint32_t at, const Resource& buffer, uint32_t name) {
    constexpr uint32_t kUsed = 2;
    const llvm::SmallVector<Variable, 16> variables =
        buffer.variable ? MembersOf(buffer.type)
                        : llvm::SmallVector<Variable, 16>{{"base_vertex", {kS32, 0}},
                                                          {"base_instance", {kI32, 4}},
                                                          {"draw_index", {kI32, 8}},
                                                          {"workgroup_count", {kI32.WithLanes(3), 16}}};
    const uint32_t record_words = IsModel5() ? 10 : 6;
    uint32_t record = Reserve(record_words * variables.size());
    Fill(at, {name, static_cast<uint32_t>(variables.size()), record, 16 * buffer.rows, 0, 0});
    for (const Variable& variable : variables) {
      const Location& location = variable.location;
      Fill(record, {AddName(variable), location.offset, layout_.ExtentOf(location) - location.offset, kUsed,
                    AddType(location), 0});
      if (IsModel5()) Fill(record + 24, {UINT32_MAX, 0, UINT32_MAX, 0});
      record += 4 * record_words;
    }
  }

  // Each struct is written once, however often it is nested.
  uint32_t AddMembers(Type type) {
    if (const uint32_t known = member_lists_.lookup(type.index())) return known;
    const llvm::SmallVector<Variable, 16> members = MembersOf(type);
    const uint32_t list = Reserve(3 * members.size());
    for (uint32_t index = 0; index < members.size(); ++index) {
      Fill(list + (12 * index),
           {AddName(members[index]), AddType(members[index].location), members[index].location.offset});
    }
    return member_lists_[type.index()] = list;
  }

  uint32_t AddType(const Location& location) {
    Type type = location.type;
    uint32_t elements = 0;
    for (; shader_.KindOf(type) == TypeKind::kArray; type = shader_.Describe(type).element)
      elements = std::max(elements, 1U) * layout_.ElementCount(type);
    const uint32_t record = Reserve(IsModel5() ? 9 : 4);
    const auto pair = [](uint32_t low, uint32_t high) { return (low & 0xFFFF) | (high << 16); };
    if (shader_.KindOf(type) == TypeKind::kStruct) {
      Fill(record, {pair(Raw(VariableClass::kStruct), 0), pair(1, layout_.LaneCount(type)),
                    pair(elements, shader_.ElementCount(type)), AddMembers(type)});
      if (IsModel5()) Fill(record + 32, {AddText(shader_.View(shader_.Describe(type).name))});
      return record;
    }
    const bool is_matrix = shader_.KindOf(type) == TypeKind::kMatrix;
    const Type vector = is_matrix ? shader_.Describe(type).element : type;
    VariableClass kind = vector.IsVector() ? VariableClass::kVector : VariableClass::kScalar;
    if (is_matrix) kind = location.lane_stride != 0 ? VariableClass::kMatrixOfRows : VariableClass::kMatrixOfColumns;
    Fill(record, {pair(Raw(kind), Raw(VariableTypeOf(vector))),
                  is_matrix ? pair(vector.lanes(), shader_.ElementCount(type)) : pair(1, vector.lanes()),
                  pair(elements, 0), 0});
    if (IsModel5()) Fill(record + 32, {AddText(TypeName(vector, is_matrix ? shader_.ElementCount(type) : 0))});
    return record;
  }

  static std::string TypeName(Type vector, uint32_t columns) {
    std::string name = vector.IsSignedInt() ? "int" : "uint";
    if (vector.IsFloat()) name = vector.bits() == 64 ? "double" : "float";
    if (vector.IsVector()) name += static_cast<char>('0' + vector.lanes());
    if (columns != 0) name.append({'x', static_cast<char>('0' + columns)});
    return name;
  }

  const Target& target_;
  const Shader& shader_;
  Layout& layout_;
  std::vector<uint32_t> words_;
  llvm::SmallDenseMap<uint32_t, uint32_t, 4> member_lists_;
};

}  // namespace

std::vector<std::byte> WriteResourceDefinitions(const Target& target, Resources& resources, Layout& layout) {
  llvm::SmallVector<const Resource*, 16> used;
  for (const RegisterClass wanted :
       {RegisterClass::kSampler, RegisterClass::kResource, RegisterClass::kUav, RegisterClass::kConstantBuffer}) {
    const size_t first = used.size();
    for (const Resource& resource : resources.all()) {
      if (resource.is_used && resource.register_class() == wanted) used.push_back(&resource);
    }
    std::ranges::sort(used.begin() + first, used.end(), {}, [&](const Resource* it) {
      return target.version.AtLeast(5, 1) ? it->id : it->assignment.target.index;
    });
  }
  return DefinitionWriter(target, layout).Write(used);
}

}  // namespace irpass::dxbc::backend

#include <irpass/interpreter/seed.h>

#include "dice.h"
#include "image_access.h"
#include "resources.h"
#include "word_kinds.h"

namespace irpass {
namespace interpreter {
namespace {

enum Purpose : uint8_t { kBuffers, kPushConstants, kImages, kSamplers, kPorts, kSpecialization };

// Edge values are rare in uniforms, which hold counts and addresses, and common in bulk data.
constexpr uint32_t kRarely = 16;
constexpr uint32_t kOften = 3;

constexpr uint64_t kDescriptorsPerArray = 12;
constexpr uint64_t kMaxBufferBytes = 1 << 20;
constexpr uint64_t kMaxBytesOfAllBuffers = 64 * kMaxBufferBytes;
constexpr uint32_t kMaxPointerDepth = 2;
constexpr uint32_t kInvocations = 8;

class Seeder {
 public:
  Seeder(const Shader& shader, const EntryPoint& entry, Seed seed, Inputs& inputs)
      : shader_(shader),
        entry_(entry),
        dice_(seed),
        inputs_(inputs),
        registers_(shader),
        layout_(registers_.layout()) {}

  void Run() {
    Specialize();
    if (!registers_.Specialize(inputs_.specialization)) return;
    if (shader_.info().dxbc) {
      kinds_ = WordKinds(shader_, layout_);
      inputs_.robust_access = true;
    }
    if (entry_.stage == Stage::kGLCompute) SizeDispatch();
    for (const Value global : shader_.Globals()) {
      if (shader_.OpOf(global) == Op::kVariable) SeedVariable(global);
    }
    SeedPorts();
  }

 private:
  // The buffer that is being filled.
  struct Filling {
    Dice dice;
    ResourceSlot slot{};
    uint32_t depth = 0;  // of physical pointers that led here
    std::vector<uint8_t> bytes{};
  };

  // An integer is often a size, and so stays near its default.
  static uint64_t NextTo(uint64_t usual) { return usual < 8 ? usual + 1 : usual - 1; }

  void Specialize() {
    for (const Value global : shader_.Globals()) {
      const std::optional<uint32_t> id = shader_.Find(global, Decoration::kSpecId);
      if (!id || shader_.OpOf(global) != Op::kSpecialization) continue;
      const Dice dice = dice_[kSpecialization][*id];
      const Type type = shader_.TypeOf(global);
      const uint64_t usual = shader_.SplatBits(shader_.Operand(global, 0)).value_or(0);
      const uint64_t other = type.IsInt() ? NextTo(usual) : dice.Number(type, kRarely);
      inputs_.specialization.emplace(*id, dice[0].Below(2) == 0 ? usual : other);
    }
  }

  void SizeDispatch() {
    const std::array<uint32_t, 3> size = registers_.WorkgroupSize(entry_);
    const uint64_t lanes = uint64_t{size[0]} * size[1] * size[2];
    if (!inputs_.workgroups) inputs_.workgroups = {lanes <= 32 ? 2U : 1U, 1, 1};
    runtime_length_ = std::clamp<uint64_t>(16 * lanes, runtime_length_, 4096);
  }

  void SeedVariable(Value variable) {
    const Storage storage = shader_.StorageOf(variable);
    if (storage == Storage::kPushConstant) {
      const std::vector<uint8_t> bytes = Fill({dice_[kPushConstants], {~0U}}, shader_.PointeeOf(variable));
      std::vector<uint8_t>& given = inputs_.push_constants;
      for (size_t at = given.size(); at < bytes.size(); ++at) given.push_back(bytes[at]);
    }
    if (!IsBuffer(storage) && storage != Storage::kUniformConstant) return;
    const ResourceVariable resource = DescribeResource(shader_, layout_, variable);
    const TypeKind kind = shader_.KindOf(resource.type);
    for (ResourceSlot slot = resource.first; slot.element < std::min(resource.count, kDescriptorsPerArray);
         ++slot.element) {
      const auto dice = [&](Purpose purpose) { return dice_[purpose][slot.set][slot.binding][slot.element]; };
      if (IsBuffer(storage) && !inputs_.buffers.contains(slot))
        inputs_.buffers[slot] = Fill({dice(kBuffers), slot}, resource.type);
      if (kind == TypeKind::kSampler || kind == TypeKind::kSampledImage)
        inputs_.samplers.emplace(slot, MakeSampler(dice(kSamplers)));
      if ((kind == TypeKind::kImage || kind == TypeKind::kSampledImage) && !inputs_.images.contains(slot)) {
        const Type image = kind == TypeKind::kImage ? resource.type : shader_.Describe(resource.type).element;
        inputs_.images[slot] = MakeImage(shader_.Describe(image), dice(kImages));
      }
    }
  }

  std::vector<uint8_t> Fill(Filling buffer, Type type) {
    if (seeded_bytes_ < kMaxBytesOfAllBuffers) Fill(buffer, type, {.is_explicit = true}, kRarely);
    buffer.bytes.resize((buffer.bytes.size() + 3) / 4 * 4);
    seeded_bytes_ += buffer.bytes.size();
    return std::move(buffer.bytes);
  }

  void Fill(Filling& buffer, Type type, Place place, uint32_t edge_odds) {
    if (!layout_.IsAggregate(type)) {
      return layout_.ForEachCell(type, place,
                                 [&](Type leaf, uint64_t offset) { FillCell(buffer, leaf, offset, edge_odds); });
    }
    const bool is_open = shader_.KindOf(type) == TypeKind::kArray && layout_.Count(type) == 0;
    const uint64_t count = is_open ? runtime_length_ : std::min<uint64_t>(layout_.Count(type), kMaxBufferBytes);
    for (uint32_t index = 0; index < count; ++index) {
      const Place element = layout_.Step(type, index, place);
      if (element.offset >= kMaxBufferBytes || filled_ > 16 * kMaxBufferBytes) break;
      ++filled_;
      Fill(buffer, shader_.ElementType(type, index), element, is_open ? kOften : edge_odds);
    }
    if (is_open)
      buffer.bytes.resize(
          std::max<size_t>(buffer.bytes.size(), std::min(layout_.Step(type, count, place).offset, kMaxBufferBytes)));
  }

  void FillCell(Filling& buffer, Type leaf, uint64_t offset, uint32_t edge_odds) {
    if (offset >= kMaxBufferBytes) return;
    const uint64_t bits = leaf.IsPrimitive()
                              ? buffer.dice[offset].Number(kinds_.Of(buffer.slot, offset, leaf), edge_odds)
                              : MakeAddress(buffer, leaf, offset);
    buffer.bytes.resize(std::max<size_t>(buffer.bytes.size(), offset + BytesOfCell(leaf)));
    for (uint32_t at = 0; at < BytesOfCell(leaf); ++at)
      buffer.bytes[offset + at] = static_cast<uint8_t>(bits >> (8 * at));
  }

  // The pointers of a buffer lead to a few others, so that an array of them makes no more.
  uint64_t MakeAddress(const Filling& buffer, Type pointer, uint64_t offset) {
    if (shader_.KindOf(pointer) != TypeKind::kPointer || buffer.depth == kMaxPointerDepth) return 0;
    const Dice dice = buffer.dice[~(offset % 64)];
    const uint64_t address = uint64_t{dice.Below(1 << 24) + 1} << 24;
    if (!inputs_.addressed_buffers.contains(address)) {
      inputs_.addressed_buffers[address] = Fill({dice, {~0U}, buffer.depth + 1}, shader_.Describe(pointer).element);
    }
    return address;
  }

  static SamplerState MakeSampler(Dice dice) {
    using Test = SamplerState::Test;
    return {static_cast<SamplerState::Filter>(dice[0].Below(2)), static_cast<SamplerState::Filter>(dice[1].Below(2)),
            static_cast<SamplerState::Wrap>(dice[2].Below(3)),
            dice[3].Below(2) == 0 ? Test::kLess : Test::kGreaterOrEqual};
  }

  ImageData MakeImage(const TypeInfo& declared, Dice dice) const {
    const ImageInfo& type = declared.image;
    ImageData image{.type = type, .channel = declared.element.WithBits(32), .size = {32, 32, 1}};
    if (type.dim == Dim::k1D || type.dim == Dim::kBuffer) image.size = {static_cast<uint32_t>(runtime_length_), 1, 1};
    if (type.dim == Dim::k3D) image.size = {16, 16, 4};
    if (type.dim == Dim::kCube) image.size = {8, 8, 1};
    image.layers = (type.dim == Dim::kCube ? 6 : 1) * (type.arrayed ? 3 : 1);
    image.samples = type.multisampled ? 4 : 1;
    // With one level, sampling stays defined where derivatives are not.
    const bool may_have_levels =
        type.usage != ImageInfo::Usage::kStorage && !type.multisampled && type.dim <= Dim::kCube;
    if (may_have_levels && dice_[kImages].Below(2) == 0) image.levels = 4;

    const uint32_t channels = ChannelCount(type.format);
    const auto one = static_cast<uint32_t>(image.channel.IsFloat() ? FloatCell(32, 1).bits : 1);
    image.texels.resize(4 * image.TexelsBefore(image.levels));
    for (size_t at = 0; at < image.texels.size(); ++at) {
      const uint32_t absent = at % 4 == 3 ? one : 0;
      image.texels[at] = at % 4 < channels ? static_cast<uint32_t>(dice[at].Number(image.channel, kRarely)) : absent;
    }
    return image;
  }

  std::optional<uint64_t> UsualBuiltIn(const PortScalar& scalar, uint32_t invocation) const {
    const Mode* instances = entry_.FindMode(ExecutionMode::kInvocations);
    // The quads lie side by side.
    const std::array<uint32_t, 2> pixel = {(invocation / 4 * 2) + (invocation & 1), (invocation >> 1) & 1};
    // clang-format off
    switch (static_cast<BuiltIn>(scalar.port.number)) {
      case BuiltIn::kFragCoord: return scalar.component < 2 ? std::optional(FloatCell(32, pixel[scalar.component] + 0.5).bits) : std::nullopt;
      case BuiltIn::kVertexIndex: return invocation;
      case BuiltIn::kBaseVertex: case BuiltIn::kBaseInstance: case BuiltIn::kHelperInvocation: return 0;
      case BuiltIn::kInvocationId: return instances != nullptr ? invocation % std::max(instances->arguments[0], 1U) : 0;
      case BuiltIn::kPatchVertices: return 3;
      case BuiltIn::kSampleMask: return 1;
      default: return std::nullopt;
    }
    // clang-format on
  }

  // A quad's fragments come from one primitive: they share their integers, and their floats lie on a gentle slope.
  uint64_t PortValue(const PortScalar& scalar, uint32_t invocation) const {
    if (scalar.port.is_builtin) {
      if (const std::optional<uint64_t> bits = UsualBuiltIn(scalar, invocation)) return *bits;
    }
    const bool is_fragment = entry_.stage == Stage::kFragment;
    const Port& port = scalar.port;
    const Dice dice = dice_[kPorts][port.is_builtin ? 1 : 0][port.number][port.vertex][scalar.component]
                           [is_fragment ? invocation / 4 : invocation];
    const uint64_t bits = dice.Number(scalar.type, kRarely / 2);
    if (!is_fragment || !scalar.type.IsFloat() || shader_.Find(scalar.variable, Decoration::kFlat)) return bits;
    const double rise = (dice[2].Fraction() * (invocation & 1)) + (dice[3].Fraction() * ((invocation >> 1) & 1));
    return (SoftFloat(scalar.type.bits(), bits) + SoftFloat::FromDouble(scalar.type.bits(), rise / 16)).bits();
  }

  void SeedPorts() {
    if (entry_.stage == Stage::kGLCompute) return;
    std::vector<PortScalar> scalars =
        FindPorts(shader_, entry_, layout_, Storage::kInput).value_or(std::vector<PortScalar>());
    std::vector<PortWords>& invocations = inputs_.invocations;
    const bool has_many_vertices = entry_.stage != Stage::kVertex && entry_.stage != Stage::kFragment;
    if (invocations.empty()) invocations.resize(has_many_vertices ? kInvocations / 2 : kInvocations);
    if (entry_.stage == Stage::kFragment) {
      invocations.resize((invocations.size() + 3) / 4 * 4);
      for (uint32_t axis = 0; axis < 2; ++axis) scalars.push_back({Port::Of(BuiltIn::kFragCoord), axis, kF32});
    }
    for (uint32_t invocation = 0; invocation < invocations.size(); ++invocation) {
      PortWords seeded;
      for (const PortScalar& scalar : scalars) {
        const uint64_t bits = PortValue(scalar, invocation);
        const size_t last = scalar.component + (scalar.type.bits() == 64 ? 1 : 0);
        std::vector<uint32_t>& words = seeded[scalar.port];
        words.resize(std::max(words.size(), last + 1));
        words[last] = static_cast<uint32_t>(bits >> 32);
        words[scalar.component] = static_cast<uint32_t>(bits);
      }
      for (const auto& [port, words] : seeded) {
        std::vector<uint32_t>& given = invocations[invocation][port];
        for (size_t at = given.size(); at < words.size(); ++at) given.push_back(words[at]);
      }
    }
  }

  const Shader& shader_;
  const EntryPoint& entry_;
  Dice dice_;
  Inputs& inputs_;
  Registers registers_;
  Layout& layout_;
  WordKinds kinds_;
  uint64_t runtime_length_ = 256;
  uint64_t seeded_bytes_ = 0;
  uint64_t filled_ = 0;  // elements, so that no type takes for ever
};

}  // namespace
}  // namespace interpreter

Inputs SeedInputs(const Shader& shader, size_t entry, Seed seed, Inputs given) {
  if (entry < shader.entry_points().size())
    interpreter::Seeder(shader, shader.entry_points()[entry], seed, given).Run();
  return given;
}

}  // namespace irpass

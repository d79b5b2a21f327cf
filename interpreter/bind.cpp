// Gives each variable its memory. Variables at one binding share theirs.
#include "machine.h"
#include "resources.h"

namespace irpass::interpreter {
namespace {

constexpr uint64_t kMaxVariableBytes = uint64_t{1} << 27;
constexpr uint32_t kMaxDescriptorElement = 1 << 20;

// Regions are numbered in this order: buffers, addressed buffers, images, push constants, variables.
constexpr uint32_t kFirstBufferRegion = 1;

Status CheckImage(ResourceSlot slot, const ImageData& image) {
  constexpr uint32_t kMaxLevels = 16;
  double texels = 1;
  for (const uint32_t factor : {image.size[0], image.size[1], image.size[2], image.layers, image.samples})
    texels *= factor;
  const bool fits = texels >= 1 && texels <= 0x1p26 && image.levels - 1 < kMaxLevels;
  if (fits && image.texels.size() == 4 * image.TexelsBefore(image.levels)) return {};
  return Error{"the image at " + std::to_string(slot.set) + ":" + std::to_string(slot.binding) +
               " does not have four words for each texel of its size"};
}

class Binder {
 public:
  Binder(Machine& machine, uint32_t lanes) : m_(machine), lanes_(lanes) {}

  Status AddResources() {
    for (const auto& [slot, bytes] : m_.inputs.buffers) buffers_[slot] = Pointer::To(m_.memory.AddResource(bytes)).bits;
    for (const auto& [address, bytes] : m_.inputs.addressed_buffers)
      m_.memory.SetAddress(m_.memory.AddResource(bytes), address);
    for (const auto& [slot, image] : m_.inputs.images) {
      if (Status status = CheckImage(slot, image); !status) return status;
      m_.images.push_back({&image, m_.memory.AddResource(BytesOf(image.texels))});
      handles_[slot] = m_.images.size();
    }
    for (const auto& [slot, sampler] : m_.inputs.samplers) {
      m_.samplers.push_back(sampler);
      handles_[slot] |= uint64_t{m_.samplers.size()} << 32;
    }
    push_constants_ = m_.memory.AddResource(m_.inputs.push_constants);
    return {};
  }

  Status Bind(Value variable) {
    const Storage storage = m_.shader.StorageOf(variable);
    const Type type = m_.shader.PointeeOf(variable);
    Cell& pointer = m_.registers.Of(variable, 0)[0];
    if (storage == Storage::kPushConstant) {
      pointer = Pointer::To(push_constants_);
    } else if (IsBuffer(storage) || storage == Storage::kUniformConstant) {
      pointer = BindDescriptors(DescribeResource(m_.shader, m_.registers.layout(), variable), IsBuffer(storage));
    } else {
      const bool shared = storage == Storage::kWorkgroup ||
                          (storage == Storage::kOutput && m_.entry.stage == Stage::kTessellationControl);
      const uint64_t size = m_.registers.layout().PackedSize(type);
      variable_bytes_ += size * (shared ? 1 : lanes_);
      if (variable_bytes_ > kMaxVariableBytes) return Error{"its variables need more than the interpreter's 128 MB"};
      if (storage == Storage::kWorkgroup && type.IsDescribed() &&
          m_.shader.Find(m_.shader.Describe(type).attributes, Decoration::kBlock) && ++workgroup_blocks_ > 1) {
        return Error{"the interpreter lacks workgroup blocks that alias each other"};
      }
      pointer = Pointer::To(m_.memory.Add(shared ? Region::Kind::kShared : Region::Kind::kPerLane, size, lanes_));
    }
    if (m_.memory.region_count() > Pointer::kMaxRegions) return Error{"it has too many variables for the interpreter"};
    return {};
  }

 private:
  using Descriptors = std::map<ResourceSlot, uint64_t>;

  Cell BindDescriptors(const ResourceVariable& resource, bool is_buffer) {
    const Descriptors& all = is_buffer ? buffers_ : handles_;
    const auto first = all.lower_bound(resource.first);
    const auto stop =
        all.lower_bound({resource.first.set, resource.first.binding,
                         static_cast<uint32_t>(std::min<uint64_t>(resource.count, kMaxDescriptorElement))});
    if (is_buffer && !resource.is_array) return first != stop ? Cell{first->second} : Pointer::To(Memory::kNoRegion);
    const uint64_t count = first != stop ? std::prev(stop)->first.element + 1 : 0;
    const uint32_t table = m_.memory.Add(is_buffer ? Region::Kind::kTable : Region::Kind::kShared, 8 * count, lanes_);
    for (auto at = first; at != stop; ++at) {
      m_.memory.Write(m_.memory[table], uint64_t{8} * at->first.element, 8, 0, Ordering::kAtomic, {at->second});
    }
    return Pointer::To(table);
  }

  Machine& m_;
  uint32_t lanes_;
  Descriptors buffers_;
  Descriptors handles_;
  uint32_t push_constants_ = 0;
  uint64_t variable_bytes_ = 0;
  uint32_t workgroup_blocks_ = 0;
};

}  // namespace

Status BindVariables(Machine& m, uint32_t lanes) {
  Binder binder(m, lanes);
  if (Status status = binder.AddResources(); !status) return status;
  for (const Shader::InstructionRange range : {m.shader.Globals(), m.shader.Code()}) {
    for (const Value value : range) {
      if (m.shader.OpOf(value) != Op::kVariable) continue;
      if (Status status = binder.Bind(value); !status) return status;
    }
  }
  return {};
}

void CollectResources(Machine& m) {
  Outputs& outputs = m.execution.outputs;
  uint32_t region = kFirstBufferRegion;
  const auto collect = [&](const auto& given, auto& left) {
    for (const auto& [key, unused] : given) left[key] = std::move(m.memory[region++].contents);
  };
  collect(m.inputs.buffers, outputs.buffers);
  collect(m.inputs.addressed_buffers, outputs.addressed_buffers);
  collect(m.inputs.images, outputs.images);
}

}  // namespace irpass::interpreter

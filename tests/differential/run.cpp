#include "differential/run.h"

#include <irpass/compile.h>
#include <irpass/ir/builder.h>
#include <irpass/ir/text.h>

#include "differential/bindings.h"
#include "support/must.h"
#include "vulkan/execute.h"

namespace irpass::test {
namespace {

// What attachments hold until a fragment writes them.
constexpr uint32_t kUnwritten = 0x3E123456;
constexpr uint32_t kAttributeBytes = 16;

// The viewport is larger than the attachments, so that no triangle is clipped. Its size is a power of two.
constexpr VkViewport kViewport{-4, -4, 16, 16, 0, 1};
// Of the triangle round a quad, in pixels from the quad's first. They wind to the front.
constexpr std::array<std::array<float, 2>, 3> kCorners = {{{-2, -2}, {-2, 6}, {6, -2}}};

uint32_t WordOf(const PortWords& ports, Port port, size_t component) {
  const auto found = ports.find(port);
  return found != ports.end() && component < found->second.size() ? found->second[component] : 0;
}

template <class Function>
Function Extension(const Job& job, const char* name) {
  return reinterpret_cast<Function>(vkGetDeviceProcAddr(job.device(), name));
}

Results RunCompute(Job& job, Bindings& bindings, const Inputs& inputs) {
  auto info = Blank<VkComputePipelineCreateInfo>(VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
  info.stage = bindings.AddStage(VK_SHADER_STAGE_COMPUTE_BIT);
  info.layout = bindings.layout();
  VkPipeline pipeline{};
  Check(vkCreateComputePipelines(job.device(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  vkCmdBindPipeline(job.commands(), VK_PIPELINE_BIND_POINT_COMPUTE, job.Own(pipeline, vkDestroyPipeline));
  const auto [x, y, z] = inputs.workgroups.value_or(std::array{1U, 1U, 1U});
  vkCmdDispatch(job.commands(), x, y, z);
  return bindings.Finish();
}

Results RunVertices(Job& job, Bindings& bindings, const Module& module, const Inputs& inputs) {
  std::map<uint32_t, VertexAttribute> by_location;
  for (const InterfaceItem& item : module.Interface(Storage::kInput)) {
    VertexAttribute attribute{item.port.number, FormatOf(item.scalar), kAttributeBytes};
    for (size_t at = 0; at < 4 * inputs.invocations.size(); ++at)
      attribute.data.push_back(WordOf(inputs.invocations[at / 4], item.port, at % 4));
    by_location[item.port.number] = std::move(attribute);
  }
  PipelineState state{.stages = {bindings.AddStage(VK_SHADER_STAGE_VERTEX_BIT)},
                      .layout = bindings.layout(),
                      .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
                      .viewport = kViewport};
  for (auto& [location, attribute] : by_location) state.attributes.push_back(std::move(attribute));
  const std::vector<InterfaceItem> outputs = module.Interface(Storage::kOutput);
  BindPipeline(job, state);

  const Buffer captured = job.AddBuffer(Words(inputs.invocations.size() * kCaptureStride / 4));
  const VkDeviceSize offset = 0;
  Extension<PFN_vkCmdBindTransformFeedbackBuffersEXT>(job, "vkCmdBindTransformFeedbackBuffersEXT")(
      job.commands(), 0, 1, &captured.handle, &offset, nullptr);
  auto rendering = Blank<VkRenderingInfo>(VK_STRUCTURE_TYPE_RENDERING_INFO);
  rendering.renderArea.extent = {1, 1};
  rendering.layerCount = 1;
  vkCmdBeginRendering(job.commands(), &rendering);
  vkCmdSetScissor(job.commands(), 0, 1, &rendering.renderArea);
  Extension<PFN_vkCmdBeginTransformFeedbackEXT>(job, "vkCmdBeginTransformFeedbackEXT")(job.commands(), 0, 0, nullptr,
                                                                                       nullptr);
  vkCmdDraw(job.commands(), CountOf(inputs.invocations), 1, 0, 0);
  Extension<PFN_vkCmdEndTransformFeedbackEXT>(job, "vkCmdEndTransformFeedbackEXT")(job.commands(), 0, 0, nullptr,
                                                                                   nullptr);
  vkCmdEndRendering(job.commands());

  Results results = bindings.Finish();
  for (size_t vertex = 0; vertex < inputs.invocations.size(); ++vertex) {
    results[DiscardName(vertex)].Set(0, 0);
    for (const InterfaceItem& item : outputs) {
      const std::span words = captured.words.subspan(((vertex * kCaptureStride) + item.captured_at) / 4, item.count);
      for (size_t at = 0; at < words.size(); ++at)
        results[ResultName(vertex, item.port)].Set(item.component + at, words[at]);
    }
  }
  return results;
}

// A vertex shader that passes attribute N on as the Nth of the items.
Words PassThrough(std::span<const InterfaceItem> items, uint32_t shift) {
  Compiler compiler;
  Shader& shader = compiler.shader();
  Must(Parse("entry vertex function {\n}\n", shader));
  Builder b(shader, shader.Next(shader.entry_points()[0].function));
  const auto declare = [&](Storage storage, Type type, std::initializer_list<Attribute> attributes) {
    const Value variable = b.Variable(storage, type);
    shader.SetAttributes(variable, shader.AddAttributes(std::span(attributes)));
    shader.entry_points()[0].variables.push_back(variable);
    return variable;
  };
  for (uint32_t index = 0; index < items.size(); ++index) {
    const InterfaceItem& item = items[index];
    const Type type = item.scalar.WithLanes(item.count);
    const Value value = b.Load(declare(Storage::kInput, type, {{Decoration::kLocation, index}}));
    b.Store(item.port.is_builtin ? declare(Storage::kOutput, type, {{Decoration::kBuiltIn, item.port.number}})
                                 : declare(Storage::kOutput, type,
                                           {{Decoration::kLocation, item.port.number + shift},
                                            {Decoration::kComponent, item.component}}),
            value);
  }
  return AsWords(Must(compiler.Write({})));
}

// What a corner of a quad's triangle must hold for the quad to get its inputs.
uint32_t WordAtCorner(std::span<const PortWords> quad, const InterfaceItem& item, size_t lane,
                      std::array<float, 2> corner) {
  if (item.port.is_builtin) {
    const auto pixel = [&](size_t axis) {
      return std::bit_cast<float>(WordOf(quad[0], Port::Of(BuiltIn::kFragCoord), axis)) + corner[axis];
    };
    const std::array<float, 4> position = {((pixel(0) - kViewport.x) * 2 / kViewport.width) - 1,
                                           ((pixel(1) - kViewport.y) * 2 / kViewport.height) - 1, kFragmentDepth, 1};
    return std::bit_cast<uint32_t>(position[lane]);
  }
  const auto word = [&](size_t member) { return WordOf(quad[member], item.port, item.component + lane); };
  if (word(0) == word(1) && word(0) == word(2)) return word(0);
  const auto at = [&](size_t member) { return std::bit_cast<float>(word(member)); };
  return std::bit_cast<uint32_t>(at(0) + (corner[0] * (at(1) - at(0))) + (corner[1] * (at(2) - at(0))));
}

class FragmentRun {
 public:
  FragmentRun(Job& job, const Module& module, const Inputs& inputs)
      : job_(job), module_(module), fragments_(inputs.invocations) {
    ImageData blank{.size = {CountOf(fragments_) / 2, 2, 1}, .texels = Words(4 * fragments_.size(), kUnwritten)};
    std::vector<Type> channels;
    for (const InterfaceItem& item : module.Interface(Storage::kOutput)) {
      if (item.port.number >= 8) throw std::runtime_error("it has more than 8 targets");
      channels.resize(std::max<size_t>(channels.size(), item.port.number + 1), kF32);
      channels[item.port.number] = item.scalar;
    }
    for (const Type channel : channels) {
      blank.channel = channel;
      attachments_.emplace_back(job, blank, DeviceImage::Use::kColour);
    }
    attachments_.emplace_back(job, blank, DeviceImage::Use::kDepth);
    Barrier(job);
  }

  Results Run(Bindings& bindings) {
    Prepare(bindings);
    Draw();
    Barrier(job_);
    for (const DeviceImage& attachment : attachments_) attachment.RecordDownload(job_);
    Results results = bindings.Finish();
    Collect(results);
    return results;
  }

 private:
  void Prepare(Bindings& bindings) {
    std::vector<InterfaceItem> items = module_.Interface(Storage::kInput);
    items.push_back({Port::Of(BuiltIn::kPosition), 0, kF32, 4});
    if (items.size() > 32) throw std::runtime_error("it has more than 31 inputs");
    PipelineState state{.stages = {job_.AddStage(VK_SHADER_STAGE_VERTEX_BIT, PassThrough(items, module_.varying_shift)),
                                   bindings.AddStage(VK_SHADER_STAGE_FRAGMENT_BIT)},
                        .layout = bindings.layout(),
                        .viewport = kViewport,
                        .depth_format = attachments_.back().format()};
    for (const InterfaceItem& item : items) {
      VertexAttribute attribute{CountOf(state.attributes), FormatOf(item.scalar), kAttributeBytes};
      for (size_t at = 0; at < fragments_.size() / 4 * 12; ++at)
        attribute.data.push_back(WordAtCorner(fragments_.subspan(at / 12 * 4, 4), item, at % 4, kCorners[at / 4 % 3]));
      state.attributes.push_back(std::move(attribute));
    }
    for (size_t at = 0; at + 1 < attachments_.size(); ++at) state.formats.push_back(attachments_[at].format());
    BindPipeline(job_, state);
  }

  void Draw() {
    std::vector<VkRenderingAttachmentInfo> views;
    for (const DeviceImage& attachment : attachments_) {
      views.push_back(Blank<VkRenderingAttachmentInfo>(VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO));
      views.back().imageView = attachment.view();
      views.back().imageLayout = VK_IMAGE_LAYOUT_GENERAL;
    }
    auto info = Blank<VkRenderingInfo>(VK_STRUCTURE_TYPE_RENDERING_INFO);
    info.renderArea.extent = {CountOf(fragments_) / 2, 2};
    info.layerCount = 1;
    info.colorAttachmentCount = CountOf(views) - 1;
    info.pColorAttachments = views.data();
    info.pDepthAttachment = &views.back();
    vkCmdBeginRendering(job_.commands(), &info);
    for (uint32_t quad = 0; quad < fragments_.size() / 4; ++quad) {
      const VkRect2D scissor{{static_cast<int32_t>(2 * quad), 0}, {2, 2}};
      vkCmdSetScissor(job_.commands(), 0, 1, &scissor);
      vkCmdDraw(job_.commands(), 3, 1, 3 * quad, 0);
    }
    vkCmdEndRendering(job_.commands());
  }

  void Collect(Results& results) const {
    std::vector texels(attachments_.size(), Words(4 * fragments_.size(), kUnwritten));
    for (size_t at = 0; at < attachments_.size(); ++at) attachments_[at].Read(texels[at]);
    // Early tests write depth even for a fragment that is then discarded.
    const bool is_early = module_.shader.entry_points()[0].FindMode(ExecutionMode::kEarlyFragmentTests) != nullptr;
    const size_t witnesses = texels.size() - (is_early ? 1 : 0);
    for (size_t index = 0; index < fragments_.size(); ++index) {
      const size_t first = 4 * ((((index >> 1) & 1) * fragments_.size() / 2) + (index / 4 * 2) + (index & 1));
      const bool is_gone = std::ranges::all_of(std::span(texels).first(witnesses),
                                               [&](const Words& words) { return words[first] == kUnwritten; });
      if (witnesses != 0) results[DiscardName(index)].Set(0, is_gone ? 1 : 0);
      if (is_gone) continue;
      for (uint32_t target = 0; target + 1 < texels.size(); ++target)
        results[ResultName(index, Port::Location(target))] =
            Defined(AsBytes(std::span(texels[target]).subspan(first, 4)));
      if (!is_early) results[ResultName(index, Port::Of(BuiltIn::kFragDepth))].Set(0, texels.back()[first]);
    }
  }

  Job& job_;
  const Module& module_;
  std::span<const PortWords> fragments_;
  std::vector<DeviceImage> attachments_;  // the last is for depth
};

}  // namespace

Results RunOnDevice(const Device& device, const Module& module, const DeviceInputs& inputs) {
  Job job(device);
  Bindings bindings(job, module, inputs);
  if (module.entry().stage == Stage::kGLCompute) return RunCompute(job, bindings, inputs);
  if (module.entry().stage == Stage::kVertex) return RunVertices(job, bindings, module, inputs);
  return FragmentRun(job, module, inputs).Run(bindings);
}

}  // namespace irpass::test

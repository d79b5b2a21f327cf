// Each struct is taken apart by a structured binding, so that an option that is added and not hashed does not compile.
#include <irpass/cache.h>

#include <irpass/formats/dxbc/container.h>

#include <bit>

namespace irpass {
namespace {

class KeyWriter {
 public:
  template <class... Fields>
  void Add(const Fields&... fields) {
    (Put(fields), ...);
  }

  CacheKey Finish(Bytes input) {
    bytes_.insert(bytes_.end(), input.begin(), input.end());
    return dxbc::ComputeChecksum(bytes_);
  }

 private:
  template <class Number>
    requires std::is_integral_v<Number> || std::is_enum_v<Number>
  void Put(Number number) {
    for (uint32_t shift = 0; shift < 64; shift += 8)
      bytes_.push_back(static_cast<std::byte>(static_cast<uint64_t>(number) >> shift));
  }
  void Put(double number) { Put(std::bit_cast<uint64_t>(number)); }
  void Put(const std::string& text) {
    Put(text.size());
    for (const char letter : text) bytes_.push_back(static_cast<std::byte>(letter));
  }
  template <class T>
  void Put(const std::optional<T>& field) {
    Put(field.has_value());
    if (field) Put(*field);
  }
  template <class T>
  void Put(const std::vector<T>& items) {
    Put(items.size());
    for (const T& item : items) Put(item);
  }

  void Put(const Descriptor& descriptor) { Add(descriptor.set, descriptor.binding); }
  void Put(const Host& host) { Put(host.Spell()); }
  void Put(const ShaderModel& model) { Add(model.major, model.minor); }
  void Put(const SpecializationValue& value) {
    const auto& [id, number] = value;
    Add(id, number);
  }
  void Put(const BindingOverride& binding) {
    const auto& [register_class, index, space, descriptor] = binding;
    Add(register_class, index, space, descriptor);
  }
  void Put(const RegisterAssignment& assignment) {
    const auto& [descriptor, target] = assignment;
    Add(descriptor, target.register_class, target.index, target.space);
  }
  void Put(const SpirvOptions& options) {
    const auto& [minor_version] = options;
    Add(minor_version);
  }
  void Put(const DxbcReadOptions& options) {
    const auto& [bindings, flush_denormals] = options;
    Add(bindings, flush_denormals);
  }
  void Put(const TessellationOptions& options) {
    const auto& [domain, partitioning, output, input_control_points] = options;
    Add(domain, partitioning, output, input_control_points);
  }
  void Put(const DxbcOptions& options) {
    const auto& [model, entry_point, registers, specialization, tessellation, zero_bases, min_precision] = options;
    Add(model, entry_point, registers, specialization, tessellation, zero_bases, min_precision);
  }

  // The container's checksum, which is MD5 but for its ending, leaves out the first 20 bytes.
  std::vector<std::byte> bytes_ = std::vector<std::byte>(20);
};

}  // namespace

CacheKey KeyOf(Bytes input, const CompileOptions& options) {
  const auto& [output, pipeline, host, optimize, reflect, spirv, run, dxbc_input, dxbc] = options;
  KeyWriter writer;
  writer.Add(output, pipeline.Spell(), host, optimize, spirv, dxbc_input, dxbc);
  return writer.Finish(input);
}

}  // namespace irpass

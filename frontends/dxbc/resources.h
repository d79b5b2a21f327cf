// The variables behind constant buffers, views, samplers and shared memory.
#pragma once

#include "survey.h"

namespace irpass::dxbc::frontend {

struct Resource {
  bool IsImage() const { return dimension != Dimension::kUnknown && !IsWords(); }
  bool IsWords() const { return dimension == Dimension::kRawBuffer || dimension == Dimension::kStructuredBuffer; }

  OperandType operand_type{};
  uint32_t id = 0;
  Register first{};
  uint32_t count = 1;  // of registers; 0 if there is no limit
  Dimension dimension = Dimension::kUnknown;
  uint32_t rows = 0;  // of a constant buffer
  uint32_t structure_words = 0;
  Type type{};  // behind one register
  Value variable{};
  Value counter{};
};

// The lanes of a direction or an offset.
constexpr uint32_t PlaneLanes(const ImageInfo& image) {
  if (image.dim == Dim::k1D || image.dim == Dim::kBuffer) return 1;
  return image.dim == Dim::k2D ? 2 : 3;
}
constexpr uint32_t CoordinateLanes(const ImageInfo& image) { return PlaneLanes(image) + (image.arrayed ? 1 : 0); }

class Resources {
 public:
  explicit Resources(Context& context) : c_(context), all_(c_.shader.scratch()) {}

  // `features` is the container's SFI0.
  void DeclareUav(const Instruction& declaration, const Survey& survey, Features features);
  void DeclareOther(const Instruction& declaration);

  // Null, after a failure, if it has not been declared.
  Resource* Find(const Operand& operand);
  std::span<const Resource> all() const { return all_; }
  bool has_ordered_views() const { return has_ordered_views_; }

  // An array, if the UAV's variable is.
  Value CounterOf(Resource& uav);
  // Loads a row of the constant buffer that the host fills with what Vulkan does not supply.
  Value LoadHostRow(Value row);
  // Refuses two registers at one binding.
  void Finish();

 private:
  // Null if there is nothing more to declare. `words_before_space` counts those that the declaration has in model 5.1.
  Resource* Add(const Instruction& declaration, OperandType type, uint32_t words_before_space);
  Value Bind(const Register& source, uint32_t count, Storage storage, Type type, std::span<const Attribute> more = {});
  void DeclareConstantBuffer(const Instruction& declaration);
  void DeclareView(const Instruction& declaration, OperandType type, std::span<const Attribute> attributes,
                   bool has_format);
  void DeclareShared(const Instruction& declaration);
  Type ImageType(const Instruction& declaration, bool is_storage, bool has_format);
  Type StridedArray(Type element, uint32_t count, uint32_t stride);
  Type BlockOf(Type member);
  uint32_t WordsPerStructure(uint32_t stride);

  Context& c_;
  ScratchVector<Resource> all_;
  llvm::SmallDenseMap<uint64_t, uint32_t, 32> numbers_;
  llvm::SmallDenseMap<uint32_t, Type, 8> blocks_;
  Value host_buffer_;
  bool has_ordered_views_ = false;
};

// Rows of the host's buffer.
inline constexpr uint32_t kRasterizerRow = 0;
inline constexpr uint32_t kFirstThisRow = 1;
inline constexpr uint32_t kMaxInterfaces = 253;
inline constexpr uint32_t kFirstTableRow = kFirstThisRow + kMaxInterfaces;

}  // namespace irpass::dxbc::frontend

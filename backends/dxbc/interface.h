// Inputs and outputs as registers. DXBC input brings its signatures. For any other they are made by one fixed rule, so
// that stages which are compiled apart still link.
#pragma once

#include <irpass/formats/dxbc/signature.h>
#include <irpass/passes/interface.h>

#include "layout.h"
#include "machine/code.h"
#include "resources.h"

namespace irpass::dxbc::backend {

// A hull shader is two programs.
enum class Phase : uint8_t { kMain, kControlPoint, kPatchConstant };

// What one lane of an interface variable is in Direct3D.
struct Port {
  enum class Role : uint8_t {
    kIgnored,
    kRegister,
    kReciprocal,      // of the register
    kNonZero,         // whether the register is
    kOwnCoverage,     // the bit of the coverage mask that the register numbers
    kSamplePosition,  // lane `number` of that of the sample that the register numbers
    kPlusHost,        // the register plus the host constant `number`
    kHost,
    kConstant,  // `number`
    kUnsupported,
  };

  Role role = Role::kIgnored;
  OperandType type = OperandType::kNull;
  uint8_t component = 0;
  uint8_t stream = 0;
  bool has_index = false;
  MinPrecision precision = MinPrecision::kDefault;
  uint32_t register_index = 0;
  uint32_t number = 0;
};

struct Element {
  SignatureElement signature{};
  Interpolation interpolation = Interpolation::kUndefined;
  bool is_required = false;  // other stages count on it, so it is declared and written even if the code does neither
  OperandType own_type = OperandType::kNull;  // for depth and the like, which have no register
  uint8_t used = 0;
  bool is_mapped = false;  // to a variable
  // For DXBC input: what passes have made of the original element.
  enum class Edit : uint8_t { kNone, kChanged, kAdded } edit = Edit::kNone;
};

class Interface {
 public:
  explicit Interface(Target& target);

  // Appends a port for each lane of a variable, or of one vertex of it.
  void Map(Shader& shader, Layout& layout, Phase phase, Value variable, llvm::SmallVectorImpl<Port>& ports);
  uint32_t render_targets() const { return render_targets_; }

  llvm::SmallVectorImpl<Element>& elements(SignatureKind kind) { return elements_[Raw(kind)]; }
  // Once the code has marked what it uses: those that belong in the signature, in its order.
  llvm::SmallVector<SignatureElement, 16> Finish(SignatureKind kind);
  // Whether DXBC input needs another signature than the one that it had.
  bool IsAmended(SignatureKind kind) const { return is_amended_[Raw(kind)]; }

 private:
  // What holds for the variable or member that is being mapped.
  struct Cursor {
    Shader& shader;
    Layout& layout;
    llvm::SmallVectorImpl<Port>& ports;
    SignatureKind kind;
    OperandType type;
    bool is_output;
    bool is_per_vertex = false;
    uint32_t location = 0;
    uint32_t component = 0;
    uint32_t stream = 0;
    uint32_t blend_source = 0;
    bool is_flat = false;
    bool is_centroid = false;
    bool is_per_sample = false;
    bool is_linear = false;
  };

  void MapPart(Cursor& cursor, Type type, AttributeList attributes);
  void MapVector(Cursor& cursor, Type type);
  Port MapBuiltIn(const Cursor& cursor, BuiltIn builtin, uint32_t lane, uint32_t lane_count);
  Port MapVertexId(const Cursor& cursor, bool is_instance);
  Port MapDistance(const Cursor& cursor, bool culls, uint32_t lane, uint32_t lane_count);
  Port MapDepth();
  void RequireFactors(Layout& layout);
  Port MapFactor(const Cursor& cursor, bool is_inner, uint32_t lane);
  Port MapSystemValue(const Cursor& cursor, SignatureElement element, uint32_t component, uint32_t lane);
  Port MapPixelOutput(std::string_view name, OperandType type, ComponentType component_type);
  bool Fits(const Cursor& cursor, const SignatureElement& element);
  Port Claim(const Cursor& cursor, const SignatureElement& element, uint32_t component, bool is_required);
  void ReadOriginalSignatures();
  void DropRemovedInputs();
  void AmendLocation(const Cursor& cursor, const SignatureElement& wanted, uint32_t component);
  Port AmendSystemValue(const Cursor& cursor, SignatureElement wanted);
  Element& Amend(SignatureKind kind, Element* element, const SignatureElement& added = {});
  uint32_t OriginalRegister(const Cursor& cursor) const;
  uint32_t RegisterCount() const { return target_.version.AtLeast(4, 1) ? 32 : 16; }

  Target& target_;
  std::array<llvm::SmallVector<Element, 8>, 3> elements_;
  std::array<bool, 3> is_amended_{};
  uint32_t render_targets_ = 0;
  bool has_second_source_ = false;
  bool shades_samples_ = false;
};

}  // namespace irpass::dxbc::backend

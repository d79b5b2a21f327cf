// The signatures that a program's declarations imply, for the assembler.
#pragma once

#include <irpass/formats/dxbc/program.h>
#include <irpass/formats/dxbc/signature.h>

#include <deque>

namespace irpass::test {

// What a declaration says of its element, in place of the defaults.
struct ElementOverrides {
  std::string semantic{};  // perhaps with an index
  std::optional<dxbc::ComponentType> type{};
  uint8_t mask = 0;
};

class SignatureBuilder {
 public:
  explicit SignatureBuilder(dxbc::Version version) : version_(version) {}

  // Call it for each instruction in turn.
  void Observe(const dxbc::Instruction& instruction, const ElementOverrides& overrides);
  // The parts last as long as this does.
  void AddTo(dxbc::Container& container);

 private:
  std::optional<dxbc::SignatureKind> KindOf(dxbc::OperandType type) const;
  dxbc::SignatureElement DefaultElement(const dxbc::Instruction& declaration, dxbc::SignatureKind kind) const;

  dxbc::Version version_;
  bool in_patch_phase_ = false;
  bool has_control_point_phase_ = false;
  uint32_t stream_ = 0;
  std::array<std::vector<dxbc::SignatureElement>, 3> elements_;
  std::array<std::vector<std::byte>, 3> parts_;
  std::deque<std::string> names_;
};

}  // namespace irpass::test

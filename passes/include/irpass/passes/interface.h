// Rewriting a stage's inputs and outputs.
//
// Code may index an input at run time, or write an output in pieces and read it back, so a lowering does not look at
// each access. It declares the variables that the host should see, copies between them and the old ones at the start
// of the entry point or at its FinalOutputPoints, and then makes the old ones private. `-O` removes the copies.
//
// That is not for the outputs of tessellation control and mesh shaders, which invocations share.
#pragma once

#include <irpass/ir/declare.h>
#include <irpass/passes/pass.h>

#include <string>
#include <vector>

namespace irpass {

// A scalar or vector that has a location, or a whole built-in: a variable, or an element, column or member of one.
struct Slot {
  // A vector of 64-bit numbers may go on into the next location.
  uint32_t location_count() const { return type.bits() * type.lanes() > 128 ? 2 : 1; }

  Value variable{};
  std::vector<uint32_t> path{};  // indices, from the variable down
  Type type{};                   // as declared, and so perhaps signed
  uint32_t location = 0;
  uint32_t component = 0;
  std::optional<BuiltIn> builtin{};
  bool is_per_vertex = false;                // the variable is an array of vertices, and the path starts inside one
  AttributeList attributes{};                // the variable's, with what members add on interpolation and capture
  std::optional<uint32_t> capture_offset{};  // in bytes, for transform feedback
};

struct Interface {
  Value function{};  // of one entry point, or of several
  std::vector<Slot> slots{};
};

enum class Slots : uint8_t { kAtLocations, kAll };

// The inputs or outputs of each entry point of a stage. It is an error if there is no such entry point.
Result<std::vector<Interface>> FindInterfaces(Shader& shader, Stage stage, Storage storage,
                                              Slots wanted = Slots::kAtLocations);

// Whether an input or output is an array with an element for each vertex or control point.
bool IsPerVertex(const Shader& shader, Stage stage, Value variable);

// An error that names the input or output of the stage that has one of those locations, if one does.
Status CheckLocationsAreFree(Shader& shader, Stage stage, Storage storage, uint32_t first, uint32_t count = 1);

// Call this before changing a stage's inputs or outputs. Entry points of other stages that share one of `variables` get
// a twin of their own. Functions are inlined if both stages reach the variable through one, or one takes a pointer into
// the interface.
Status Isolate(PassContext& context, Stage stage, Values variables);

// For messages: "`normal` (f32x3) at location 2".
std::string DescribeSlot(const Shader& shader, const Slot& slot);

Value PointerTo(Builder& b, const Slot& slot, Value vertex = {});

// Attributes stand on a variable, or on a member of its block. So these also change each slot that SharesAttributes.
bool SetAttribute(Shader& shader, const Slot& slot, Attribute attribute);  // false if it was there
void RemoveAttribute(Shader& shader, const Slot& slot, Decoration kind);
bool SharesAttributes(const Shader& shader, const Slot& a, const Slot& b);

// DeclareAtLocation for a variable that takes a slot's place. It has the slot's storage, place, name and attributes,
// and starts at component 0.
Value DeclareInPlaceOf(Shader& shader, Value function, const Slot& slot, Type type);

// Takes inputs or outputs out of the interface. The code goes on using them, as private memory.
void MakePrivate(Shader& shader, Values variables);

}  // namespace irpass

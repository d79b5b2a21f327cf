// A builder for machine code: registers and gotos in, typed and structured SSA out.
//
//   GuestBuilder g(shader, Stage::kVertex);
//   for (each instruction) {
//     g.At(address);
//     g.Write(Reg{0}, g.FAdd(g.Read(Reg{1}, kF32), g.Read(Reg{2}, kF32)));
//     g.If(g.Read(Pred{0}), [&] { g.Goto(target); });
//   }
//   const Status status = g.Finish();
//
// It is a Builder, so it has every op, and `If` predicates anything. Mistakes are reported by Finish.
#pragma once

#include <irpass/ir/builder.h>
#include <irpass/ir/declare.h>
#include <irpass/ir/result.h>

#include <memory>
#include <optional>
#include <span>

namespace irpass {

namespace guest {
struct Recording;
}

inline constexpr uint32_t kMaxGuestRegisters = 65536;

// 32 untyped bits.
struct Reg {
  uint32_t number;
};

// A bool. Predicates are numbered apart from registers.
struct Pred {
  uint32_t number;
};

// Registers that an index can reach. They are still ordinary registers, and ranges may overlap.
struct RegRange {
  Reg first;
  uint32_t count;
};

// A guest address, or a place that GuestBuilder::NewLabel has named.
class Label {
 public:
  constexpr Label(uint32_t address) : key_(address) {}

  constexpr uint64_t key() const { return key_; }

 private:
  friend class GuestBuilder;

  uint64_t key_;
};

class GuestBuilder : public Builder {
 public:
  // Clears the shader, and gives it one entry point, "main".
  GuestBuilder(Shader& shader, Stage stage);
  ~GuestBuilder();
  GuestBuilder(const GuestBuilder&) = delete;
  GuestBuilder(GuestBuilder&&) = delete;
  GuestBuilder& operator=(const GuestBuilder&) = delete;
  GuestBuilder& operator=(GuestBuilder&&) = delete;

  // For its modes. A fragment shader starts with origin_upper_left, and a compute shader with a local size of 1.
  EntryPoint& entry() const { return shader().entry_points()[0]; }

  // Pointers to the interface, which is declared as it is used. <irpass/ir/declare.h> does the same for resources.
  Value Input(uint32_t location, Type type) {
    return RequireAtLocation(shader(), entry().function, Storage::kInput, type, location);
  }
  Value Output(uint32_t location, Type type) {
    return RequireAtLocation(shader(), entry().function, Storage::kOutput, type, location);
  }
  Value Input(BuiltIn builtin, Type type) {
    return RequireBuiltIn(*this, entry().function, Storage::kInput, builtin, type);
  }
  Value Output(BuiltIn builtin, Type type) {
    return RequireBuiltIn(*this, entry().function, Storage::kOutput, builtin, type);
  }

  // ---- Registers. They start as zero or false, and a move keeps every bit.

  // A type of 64 to 128 bits, such as f64 or f32x4, takes the following registers too, with the lowest bits first.
  Value Read(Reg reg, Type type = kI32);
  void Write(Reg reg, Value value);
  Value Read(Pred pred);
  void Write(Pred pred, Value value);
  // Of 32 bits. Outside the range, reading gives zero and writing does nothing.
  Value Read(RegRange range, Value index, Type type = kI32);
  void Write(RegRange range, Value index, Value value);

  // ---- Places. These may not stand inside `If` or any other construct.

  // Starts the instruction at an address. What is built from here on shows that address, and a branch may go to it.
  void At(uint32_t address);
  Label NewLabel();
  void Bind(Label label);
  // Lanes that are together here wait for each other at the label. It is ignored unless every path to the label comes
  // through here, and enters no loop that the label is in.
  void ReconvergeAt(Label label);

  // ---- Branches. Inside a construct, one must come last in its arm.

  void Goto(Label label);
  void GotoIf(Value condition, Label label);
  // An address or index that is not listed goes to the last target.
  void GotoIndirect(Value address, std::span<const uint32_t> targets);
  void GotoTable(Value index, std::span<const Label> targets);
  // Runs from `start` until ReturnFromCall or, if given, until `stop` is reached, and then goes on after the call.
  // Inside `If`, it must be the last thing that the outermost one does. Calls are inlined, so they may not recurse.
  void Call(Label start, std::optional<Label> stop = std::nullopt);
  // Outside any call, it is Exit.
  void ReturnFromCall();
  // Ends the shader, as running past the last instruction does.
  void Exit() { Return(); }

  // Call it once, last: the shader is fit for nothing until it succeeds. An error starts with the guest's address.
  Status Finish();

 private:
  bool Check(bool holds, const char* rule);
  uint32_t WordsIn(Type type, uint64_t first);
  bool AddRange(RegRange range, Type type);
  Value Position();
  void Dispatch(Value selector, std::span<const uint32_t> values, std::span<const Label> targets);

  std::unique_ptr<guest::Recording> recording_;
};

}  // namespace irpass

// Instruction selection. Each IR value becomes a list of lanes, and each pointer an Address.
#pragma once

#include <irpass/ir/control_flow.h>
#include <irpass/ir/uses.h>

#include "emitter.h"
#include "interface.h"

namespace irpass::dxbc::backend {

struct Address {
  enum class Space : uint8_t {
    kNone,
    kInterface,
    kConstant,
    kBuffer,
    kShared,
    kArray,
    kTable,
    kHandle,
    kTexel,
    kCounter,
    kRasterizer
  };

  Space space = Space::kNone;
  uint32_t id = 0;  // its resource, its x# or g#, or its first port
  uint32_t port_count = 0;
  Location location{};
  // What is added at run time, in rows of 16 bytes and in bytes. Undefined if nothing is.
  Lane rows{};
  Lane bytes{};
  bool awaits_subscript = false;  // it is still a whole array of resources or vertices
  Subscript subscript{};
  uint32_t stride = 0;  // of a structured buffer
  Lane structure{};
  Value coordinate{};  // of a texel
};

class Selector {
 public:
  Selector(Target& target, Shader& shader, Phase phase, Resources& resources, Interface& interface, Code& code);

  void Run();
  // The number of rows of each x#.
  std::span<const uint32_t> arrays() const { return arrays_; }

 private:
  struct Test {
    Lanes lanes;
    bool on_non_zero = true;
  };

  // Words of a buffer that one instruction moves, and that the next access may add to.
  struct Transfer {
    uint32_t operation = 0;
    uint32_t block = 0;
    Address address{};
    Lanes stored{};
  };

  // index * factor + addend
  // selector.cpp: values and control flow
  void Select(Value value);
  void SelectFlow(Value value);
  void OpenConstruct(Value opener);
  void SelectEmit(Value value);
  void SelectJump(Value jump);
  void SelectComposite(Value value);
  void CopyToParams(Value label, Value jump);
  bool HasLegalType(Value value);
  void Refuse(Value value);
  Lanes LanesOf(Value value);
  Lanes OperandLanes(Value value, uint32_t index) { return LanesOf(shader_.Operand(value, index)); }
  void AppendConstant(Value constant, Lanes& lanes);
  void Define(Value value, LaneView lanes);
  Test TestOf(Value condition);

  // arithmetic.cpp
  std::optional<Lanes> SelectArithmetic(Value value);
  std::optional<Lanes> SelectFloat(Value value, LaneView a, LaneView b, LaneView c);
  std::optional<Lanes> SelectInteger(Value value, LaneView a, LaneView b, LaneView c);
  std::optional<Lanes> SelectDouble(Value value, LaneView a, LaneView b, LaneView c);
  Lanes SelectChoice(Value value);
  Lanes SelectMatrix(Value value, LaneView a, LaneView b);
  Lanes MultiplyMatrix(LaneView matrix, uint32_t rows, bool is_transposed, LaneView vector);
  Lanes Reduce(Opcode opcode, LaneView lanes);
  Lanes ShiftCount(Value shift);

  // addresses.cpp
  void SurveyVariables();
  const Address& AddressOf(Value pointer);
  Address AccessedBy(Value load_or_store);
  void Bind(Value pointer, const Address& address);
  Address DeclareVariable(Value variable);
  Address DeclareResource(Value variable, Address address);
  Address DeclareArray(Value variable, Address address);
  void SelectAccess(Value access);
  void AddIndex(Address& address, Value index);
  std::pair<Lane, uint32_t> SplitIndex(Value& index, bool is_clamped);
  Lane Scale(Lane index, uint32_t factor, Lane addend);
  static Packing PackingOf(const Address& address);

  // memory.cpp
  Lanes Load(Address address);
  void Store(Address address, LaneView lanes);
  Lane LoadPort(const Address& address, uint32_t offset);
  Lane PortLane(const Port& port, Subscript vertex);
  const Port& PortAt(const Address& address, uint32_t offset);
  Lane HostLane(uint32_t number);
  Lane LoadRasterizer(const Address& address, uint32_t offset);
  void StorePorts(const Address& address, llvm::ArrayRef<uint32_t> offsets, LaneView lanes);
  Lane RowLane(const Address& address, uint32_t offset);
  Lane LoadAtRunTimeLane(const Address& address, uint32_t offset);
  void StoreAtRunTimeLane(const Address& address, Lane lane);
  void MoveByPlace(LaneView targets, LaneView sources);
  Lane BufferLane(const Address& address, uint32_t component);
  static Address WordAt(Address address, uint32_t offset);
  llvm::SmallVector<Argument, 2> WordArguments(const Address& word);
  bool Continues(const Transfer& transfer, const Address& word) const;
  Lane LoadWord(const Address& word);
  void StoreWord(const Address& word, Lane lane);
  void SelectArrayLength(Value value);
  void SelectInterpolation(Value value);

  // atomics.cpp
  void SelectCounter(Value value, const Address& address);
  void SelectAtomic(Value value);
  void SelectBarrier(Value scope, Value semantics, bool waits);

  // images.cpp
  struct View {
    Lane lane;
    ImageInfo image;
  };
  struct ImageOperands;
  Address HandleOf(Value handle, bool wants_sampler);
  View ViewOf(Value handle);
  Lane SamplerOf(Value handle, bool compares);
  ImageOperands ImageOperandsOf(Value value);
  void SelectImage(Value value);
  void SelectSample(Value value, const View& view, ImageOperands operands);
  void SelectGather(Value value, const View& view, const ImageOperands& operands);
  void SelectFetch(Value value, const View& view, const ImageOperands& operands);
  void SelectQuery(Value value, const View& view);
  static Argument Channels(const View& view, uint32_t count);
  Lanes ReadTexel(Opcode opcode, llvm::SmallVector<Argument, 8> sources, const ImageOperands& operands);

  Target& target_;
  Shader& shader_;
  Phase phase_;
  Resources& resources_;
  Interface& interface_;
  Code& code_;
  Emitter e_;
  Layout layout_;
  ValueMap<Slice<Lane>> values_;
  ScratchVector<Lane> lanes_;
  ValueMap<uint32_t> address_of_;
  ScratchVector<Address> addresses_;
  llvm::SmallDenseMap<uint32_t, Value, 8>
      contents_;  // of variables that are stored to: a constant, or none if it varies
  llvm::SmallVector<Port, 64> ports_;
  llvm::SmallVector<uint32_t, 8> arrays_;
  llvm::SmallDenseMap<uint32_t, uint32_t, 4> tables_;  // the offset of each constant in the immediate buffer
  Transfer last_load_;
  Transfer last_store_;
  std::optional<Uses> uses_;
  Lane reciprocal_w_;
  uint32_t depth_ = 0;
  uint64_t lanes_read_ = 0;
};

}  // namespace irpass::dxbc::backend

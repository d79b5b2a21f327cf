#include "pica.h"

#include <irpass/frontends/guest.h>
#include <irpass/ir/text.h>

#include <bitset>
#include <functional>
#include <map>

namespace pica {
namespace {

using namespace irpass;

// clang-format off
enum class Opcode : uint8_t {
  kAdd = 0x00, kDp3 = 0x01, kDp4 = 0x02, kDph = 0x03, kDst = 0x04, kEx2 = 0x05, kLg2 = 0x06, kMul = 0x08, kSge = 0x09,
  kSlt = 0x0A, kFlr = 0x0B, kMax = 0x0C, kMin = 0x0D, kRcp = 0x0E, kRsq = 0x0F, kMova = 0x12, kMov = 0x13,
  kDphi = 0x18, kDsti = 0x19, kSgei = 0x1A, kSlti = 0x1B,
  kBreak = 0x20, kNop = 0x21, kEnd = 0x22, kBreakc = 0x23, kCall = 0x24, kCallc = 0x25, kCallu = 0x26, kIfu = 0x27,
  kIfc = 0x28, kLoop = 0x29, kJmpc = 0x2C, kJmpu = 0x2D,
  kCmp = 0x2E, kMadi = 0x30, kMad = 0x38,  // these take the following numbers too
};
// clang-format on

constexpr uint32_t Field(uint32_t word, uint32_t first, uint32_t count) {
  return (word >> first) & ((1U << count) - 1);
}

constexpr Type kVector = kF32.WithLanes(4);
constexpr uint32_t kFirstTemporary = 0x10;
constexpr uint32_t kFirstUniform = 0x20;
constexpr uint32_t kFloatUniforms = 96;

// Outputs and temporaries take four registers each, by their numbers as destinations. Then come these.
constexpr Reg AddressRegister(uint32_t index) { return {128 + index}; }
constexpr Reg kLoopRegister = AddressRegister(3);
constexpr Reg RoundsLeft(uint32_t loop_address) { return {132 + loop_address}; }

class Recompiler {
 public:
  Recompiler(const Program& program, Shader& shader) : program_(program), shader_(shader), g_(shader, Stage::kVertex) {}

  Status Run() {
    // The hardware neither fuses nor reorders.
    g_.SetFlags(Flags::kPrecise | Flags::kKeepSpecials);
    g_.Goto(program_.entry);
    for (uint32_t address = 0; address <= program_.code.size(); ++address) {
      for (; !endings_[address].empty(); endings_[address].pop_back()) endings_[address].back()();
      g_.At(address);
      if (address < program_.code.size() && !Decode(address, program_.code[address])) {
        return Error{"address " + SpellAddress(address) + ": the instruction is unknown, or for geometry shaders"};
      }
    }
    g_.Bind(end_);
    g_.Store(g_.Output(BuiltIn::kPosition, kVector), g_.Read(Reg{0}, kVector));
    for (uint32_t output = 1; output < kFirstTemporary; ++output) {
      if (written_[output]) g_.Store(g_.Output(output, kVector), g_.Read(Reg{4 * output}, kVector));
    }
    return g_.Finish();
  }

 private:
  bool Decode(uint32_t address, uint32_t word) {
    const auto opcode = static_cast<Opcode>(word >> 26);
    if (opcode >= Opcode::kBreak && opcode < Opcode::kCmp) return Flow(opcode, address, word);
    const uint32_t descriptor = Field(word, 0, opcode >= Opcode::kMadi ? 5 : 7);
    descriptor_ = descriptor < program_.descriptors.size() ? program_.descriptors[descriptor] : 0;
    if (opcode >= Opcode::kMadi) {
      MultiplyAdd(opcode < Opcode::kMad, word);
      return true;
    }

    // Only one source has the bits to name a uniform.
    const bool inverted = opcode >= Opcode::kDphi && opcode <= Opcode::kSlti;
    const uint32_t index = Field(word, 19, 2);
    const Value a = inverted ? Source(0, Field(word, 14, 5)) : Source(0, Field(word, 12, 7), index);
    const Value b = inverted ? Source(1, Field(word, 7, 7), index) : Source(1, Field(word, 7, 5));
    if (opcode >= Opcode::kCmp) {
      for (const uint32_t lane : {0, 1}) {
        g_.Write(Pred{lane}, Compare(Field(word, 24 - (3 * lane), 3), g_.Extract(a, lane), g_.Extract(b, lane)));
      }
    } else if (opcode == Opcode::kMova) {
      for (const uint32_t lane : {0, 1}) {
        if (Writes(lane)) g_.Write(AddressRegister(1 + lane), g_.FToSSat(kI32, g_.Extract(a, lane)));
      }
    } else {
      const Value result = Compute(opcode, a, b);
      if (!result) return false;
      Write(Field(word, 21, 5), result);
    }
    return true;
  }

  // ---- Operands.

  Value Uniform(Value row) {
    const Value buffer =
        RequireBuffer(shader_, program_.uniforms, Storage::kUniform, kI32.WithLanes(4), sizeof(Uniforms) / 16);
    return g_.Load(g_.Access(buffer, std::array{shader_.Int(0), row}));
  }

  Value Source(uint32_t which, uint32_t number, uint32_t index = 0) {
    Value vector;
    if (number < kFirstTemporary) {
      vector = g_.Load(g_.Input(number, kVector));
    } else if (number < kFirstUniform) {
      vector = g_.Read(Reg{4 * number}, kVector);
    } else {
      // Nothing writes the address register of index 0.
      const Value row = g_.IAdd(shader_.Int(number - kFirstUniform), g_.Read(AddressRegister(index)));
      vector = g_.Bitcast(kVector, Uniform(g_.UMin(row, shader_.Int(kFloatUniforms - 1))));
    }
    const uint32_t bits = Field(descriptor_, 4 + (9 * which), 9);
    vector =
        g_.Shuffle(vector, vector, {Field(bits, 7, 2), Field(bits, 5, 2), Field(bits, 3, 2), Field(bits, 1, 2)}, 4);
    return Field(bits, 0, 1) != 0 ? g_.FNeg(vector) : vector;
  }

  bool Writes(uint32_t lane) const { return Field(descriptor_, 3 - lane, 1) != 0; }

  // A scalar goes to each lane.
  void Write(uint32_t number, Value value) {
    written_[number] = true;
    for (uint32_t lane = 0; lane < 4; ++lane) {
      if (Writes(lane))
        g_.Write(Reg{(4 * number) + lane}, shader_.TypeOf(value) == kF32 ? value : g_.Extract(value, lane));
    }
  }

  // ---- Arithmetic.

  // Zero times infinity is zero.
  Value Multiply(Value a, Value b) {
    const Value product = g_.FMul(a, b);
    const Value had_nan = g_.Or(g_.IsNan(a), g_.IsNan(b));
    return g_.Select(g_.And(g_.IsNan(product), g_.Not(had_nan)), shader_.Zero(kVector), product);
  }

  Value Dot(Value a, Value b, uint32_t lanes) {
    const Value products = Multiply(a, b);
    Value sum = g_.Extract(products, 0);
    for (uint32_t lane = 1; lane < lanes; ++lane) sum = g_.FAdd(sum, g_.Extract(products, lane));
    return sum;
  }

  Value Compute(Opcode opcode, Value a, Value b) {
    const Value one = shader_.Float(kF32, 1);
    const auto as_number = [&](Value truth) {
      return g_.Select(truth, shader_.Float(kVector, 1), shader_.Zero(kVector));
    };
    // clang-format off
    switch (opcode) {
      using enum Opcode;
      case kAdd: return g_.FAdd(a, b);
      case kMul: return Multiply(a, b);
      case kDp3: return Dot(a, b, 3);
      case kDp4: return Dot(a, b, 4);
      case kDph: case kDphi: return Dot(g_.Insert(a, one, 3), b, 4);
      case kDst: case kDsti:
        return g_.Construct(kVector, one, g_.Extract(Multiply(a, b), 1), g_.Extract(a, 2), g_.Extract(b, 3));
      case kSge: case kSgei: return as_number(g_.FGe(a, b));
      case kSlt: case kSlti: return as_number(g_.FLt(a, b));
      case kMax: return g_.Select(g_.FGt(a, b), a, b);
      case kMin: return g_.Select(g_.FLt(a, b), a, b);
      case kFlr: return g_.Floor(a);
      case kMov: return a;
      case kEx2: return g_.Exp2(g_.Extract(a, 0));
      case kLg2: return g_.Log2(g_.Extract(a, 0));
      case kRcp: return g_.FDiv(one, g_.Extract(a, 0));
      case kRsq: return g_.InverseSqrt(g_.Extract(a, 0));
      default: return {};
    }
    // clang-format on
  }

  void MultiplyAdd(bool inverted, uint32_t word) {
    const uint32_t index = Field(word, 22, 2);
    const Value a = Source(0, Field(word, 17, 5));
    const Value b = inverted ? Source(1, Field(word, 12, 5)) : Source(1, Field(word, 10, 7), index);
    const Value c = inverted ? Source(2, Field(word, 5, 7), index) : Source(2, Field(word, 5, 5));
    Write(Field(word, 24, 5), g_.FAdd(Multiply(a, b), c));
  }

  Value Compare(uint32_t test, Value a, Value b) {
    constexpr std::array kTests = {Op::kFEq, Op::kFNeU, Op::kFLt, Op::kFLe, Op::kFGt, Op::kFGe};
    return test < kTests.size() ? g_.Emit(kTests[test], {a, b}) : shader_.Bool(true);
  }

  // ---- Control flow.

  Value Integer(uint32_t row, uint32_t lane) { return g_.Extract(Uniform(shader_.Int(kFloatUniforms + row)), lane); }

  Value Condition(Opcode opcode, uint32_t word) {
    if (opcode == Opcode::kBreak || opcode == Opcode::kCall) return shader_.Bool(true);
    if (opcode == Opcode::kCallu || opcode == Opcode::kIfu || opcode == Opcode::kJmpu) {
      const Value is_set = g_.INe(g_.IAnd(Integer(4, 0), shader_.Int(1U << Field(word, 22, 4))), shader_.Int(0));
      return opcode == Opcode::kJmpu && Field(word, 0, 1) != 0 ? g_.Not(is_set) : is_set;
    }
    const Value x = g_.Xnor(g_.Read(Pred{0}), shader_.Bool(Field(word, 25, 1) != 0));
    const Value y = g_.Xnor(g_.Read(Pred{1}), shader_.Bool(Field(word, 24, 1) != 0));
    return std::array{g_.Or(x, y), g_.And(x, y), x, y}[Field(word, 22, 2)];
  }

  void Loop(uint32_t address, uint32_t integer, uint32_t stop) {
    const Label top = g_.NewLabel();
    g_.Write(RoundsLeft(address), Integer(integer, 0));
    g_.Write(kLoopRegister, Integer(integer, 1));
    g_.Bind(top);
    loop_stops_.push_back(stop);
    endings_[stop].emplace_back([=, this] {
      const Value left = g_.Read(RoundsLeft(address));
      g_.Write(RoundsLeft(address), g_.ISub(left, shader_.Int(1)));
      g_.Write(kLoopRegister, g_.IAdd(g_.Read(kLoopRegister), Integer(integer, 2)));
      g_.GotoIf(g_.INe(left, shader_.Int(0)), top);
      loop_stops_.pop_back();
    });
  }

  bool Flow(Opcode opcode, uint32_t address, uint32_t word) {
    const uint32_t target = Field(word, 10, 12);
    const uint32_t stop = target + Field(word, 0, 8);
    switch (opcode) {
      using enum Opcode;
      case kNop:
        break;
      case kEnd:
        g_.Goto(end_);
        break;
      case kJmpc:
      case kJmpu:
        g_.GotoIf(Condition(opcode, word), target);
        break;
      case kCall:
      case kCallc:
      case kCallu:
        g_.If(Condition(opcode, word), [&] { g_.Call(target, stop); });
        break;
      case kIfc:
      case kIfu:
        g_.GotoIf(g_.Not(Condition(opcode, word)), target);
        endings_[target].emplace_back([=, this] { g_.Goto(stop); });
        break;
      case kLoop:
        Loop(address, Field(word, 22, 2), target + 1);
        break;
      case kBreak:
      case kBreakc:
        if (!loop_stops_.empty()) g_.GotoIf(Condition(opcode, word), loop_stops_.back());
        break;
      default:
        return false;
    }
    return true;
  }

  const Program& program_;
  Shader& shader_;
  GuestBuilder g_;
  const Label end_ = g_.NewLabel();
  uint32_t descriptor_ = 0;
  std::bitset<kFirstUniform> written_;
  // What the hardware's stacks do on reaching an address from the instruction before it. The innermost is last.
  std::map<uint32_t, std::vector<std::function<void()>>> endings_;
  std::vector<uint32_t> loop_stops_;
};

}  // namespace

Status Recompile(const Program& program, Shader& shader) { return Recompiler(program, shader).Run(); }

}  // namespace pica

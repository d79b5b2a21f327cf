#include <irpass/ir/builder.h>
#include <irpass/ir/text.h>
#include <irpass/ir/validate.h>

#include <gmock/gmock.h>

#include <random>

#include "ir/samples.h"
#include "support/must.h"

namespace irpass::test {
namespace {

using ::testing::HasSubstr;

struct Case {
  std::string_view text;
  std::string_view message;
};

constexpr std::string_view kPrologue = R"(struct $S { s32, array<f32> }
struct $Pair { s32, f32 }
%buffer = var storage_buffer $S
%in = var input f32x2
%int = var workgroup s32
%float = var workgroup f32
%storage = var uniform_constant image<i32, 2d, storage, r32ui>
function %g(%x: f32) -> f32 { return %x }
function %f(%x: f32, %n: i32, %c: bool, %v: f32x2, %nv: i32x2, %m: matrix<f32x2, 3>, %pair: $Pair, %sampler: sampler,
            %image: image<f32, 2d>, %texture: sampled_image<image<f32, 2d>>) {
)";

constexpr auto kBadCode = std::to_array<Case>({
    // Signatures.
    {"fadd f32 %x", "fadd: needs 2 operands, but has 1"},
    {"store %int", "store: needs at least 2 operands, but has 1"},
    {"fadd f32 %n, %n", "fadd: operand 1 must be a float scalar or vector, but is i32"},
    {"fadd f32 %x, %v", "fadd: operand 2 must be f32, but is f32x2"},
    {"fadd f16 %x, %x", "fadd: the result must be f32, but is f16"},
    {"fneg f32 %g", "fneg: operand 1 must be a float scalar or vector, but is a function"},
    {"fneg f32 literal 1", "but is `literal`, which has no value"},
    {"ineg i32 s32 1", "ineg: operand 1 must be a signless integer scalar or vector, but is s32"},
    {"load s32 %int", "load: the result must be signless, but is s32"},
    {"flt bool %v, %v", "flt: the result must be a bool vector of 2 lanes, but is bool"},
    {"shl i32 %n, %nv", "shl: operand 2 must be a signless integer scalar, but is i32x2"},
    {"dot f32x2 %v, %v", "dot: the result must be f32, but is f32x2"},
    {"transpose f32x2 %v", "transpose: operand 1 must be a matrix, but is f32x2"},
    {"pack_half2x16 i32 %x", "pack_half2x16: operand 1 must be f32x2, but is f32"},
    {"if %n {}", "if: operand 1 must be bool, but is i32"},
    // Declarations.
    {"copy f32x2 (1.0)", "composite: needs 2 operands, but has 1"},
    {"copy f32x2 (1.0, %x)", "composite: its elements must be constants or `undef`"},
    {"copy $Pair (i32 1, 1.0)", "composite: operand 1 must be s32, but is i32"},
    {"copy array<f32> (1.0)", "composite: the result must be a composite of fixed size, but is array<f32>"},
    {"var private f32", "var: variables in functions, and no others, have `function` storage"},
    {"var function s32 = i32 1", "var: operand 1 must be s32, but is i32"},
    {"var function f32 = 1.0, 2.0", "var: needs at most 1 operand, but has 2"},
    {"spec i32 1", "spec: must stand outside functions"},
    {"%s = demote\n spirv void Nop %s", "spirv: operand 1 must be a value, but is `demote`, which has no value"},
    {"fneg f32 %x @flat", "fneg: only variables, parameters, globals and `spirv` instructions have attributes"},
    // Memory.
    {"load f32 %x", "load: operand 1 must be a pointer, but is f32"},
    {"load f32 %int", "load: the result must be i32, but is f32"},
    {"load i32 %int [visible]", "load: needs 2 operands, but has 1"},
    {"load i32 %int, 1 [available]", "load: it has an option that does not apply to it"},
    {"load array<f32> ptr<storage_buffer, array<f32>> undef", "load: a run-time array cannot be copied whole"},
    {"store %int, %x", "store: operand 2 must be i32, but is f32"},
    {"store %in, %v", "store: `input` storage is read-only"},
    {"access ptr<storage_buffer, s32> %buffer, %n", "access: a struct's index must be a constant"},
    {"access ptr<storage_buffer, s32> %buffer, 2", "access: $S has no element 2"},
    {"access ptr<storage_buffer, s32> %buffer, i64 0x100000000", "access: $S has no element 4294967296"},
    {"access ptr<input, f32> %in, %x", "access: operand 2 must be a signless integer scalar, but is f32"},
    {"access ptr<storage_buffer, i32> %buffer, 0", "access: the result must be ptr<storage_buffer, s32>, but is"},
    {"access ptr<output, f32> %in, 0", "access: the result must be ptr<input, f32>, but is ptr<output, f32>"},
    {"array_length i32 %int, 0", "array_length: operand 1 must be a pointer to a struct"},
    {"array_length i32 %buffer, 0", "array_length: the member must be a run-time array"},
    {"atomic_iadd f32 %float, 1, 0, %x", "atomic_iadd: operand 1 must be a pointer to an integer scalar"},
    {"atomic_store %int, 1, 0, %x", "atomic_store: operand 4 must be i32, but is f32"},
    {"atomic_load f32 %int, 1, 0", "atomic_load: the result must be i32, but is f32"},
    {"interpolate_at_centroid f32 %float", "operand 1 must be a pointer to an input"},
    {"interpolate_at_offset f32x2 %in, f32x3 0.0", "operand 2 must be a vector of 2 lanes"},
    // Values.
    {"copy_logical $S %pair", "must be an array or struct that differs from the operand only in layout, but is $S"},
    {"construct f32x4 %v, %x", "construct: the result has 4 lanes, but the operands have 3"},
    {"construct f32x2 %x, %n", "construct: operand 2 must be made of f32, but is i32"},
    {"construct $Pair %n", "construct: needs 2 operands, but has 1"},
    {"construct $Pair %x, %x", "construct: operand 1 must be i32, but is f32"},
    {"construct f32 %x", "construct: the result must be a composite of fixed size, but is f32"},
    {"extract f32 %v, 2", "extract: f32x2 has no element 2"},
    {"extract f32 %pair, 0", "extract: the result must be i32, but is f32"},
    {"insert f32x2 %v, %n, 0", "insert: operand 2 must be f32, but is i32"},
    {"shuffle f32x2 %v, %v [0, 4]", "shuffle: there is no lane 4 among 4"},
    {"shuffle f32x2 %v, %x [0, 1]", "shuffle: operand 2 must be a vector, but is f32"},
    {"extract_dynamic f32 %x, %n", "extract_dynamic: operand 1 must be a vector, but is f32"},
    {"select f32 %c, %x, %n", "select: operand 3 must be f32, but is i32"},
    {"select f32 boolx2 true, %x, %x", "select: operand 1 must be a scalar, or have the result's lanes"},
    {"bitcast i32 %c", "bitcast: operand 1 must be an integer or float scalar or vector, but is bool"},
    {"bitcast i32 %v", "bitcast: the result must be a scalar or vector of the operand's size, but is i32"},
    {"fconvert f32 %x", "fconvert: the result must be of another width than the operand"},
    {"quantize_to_f16 f64 1.0", "quantize_to_f16: operand 1 must be made of f32, but is f64"},
    {"cross f32x2 %v, %v", "cross: operand 1 must be a vector of 3 lanes"},
    {"matrix_scale matrix<f32x2, 3> %m, f16 1.0", "matrix_scale: operand 2 must be f32, but is f16"},
    {"matrix_times_vector f32x2 %m, %v", "matrix_times_vector: operand 2 must be f32x3, but is f32x2"},
    {"vector_times_matrix f32x2 %v, %m", "vector_times_matrix: the result must be f32x3, but is f32x2"},
    {"matrix_times_matrix matrix<f32x2, 3> %m, %m", "operand 2 must be a matrix whose columns are like the first"},
    {"outer_product matrix<f32x2, 3> %v, %v", "outer_product: the result must be matrix<f32x2, 2>"},
    {"transpose matrix<f32x2, 3> %m", "transpose: the result must be matrix<f32x3, 2>"},
    {"determinant f32 %m", "determinant: operand 1 must be a square matrix"},
    // Images.
    {"combine sampled_image<image<f32, 2d>> %image, %x", "combine: operand 2 must be a sampler, but is f32"},
    {"combine sampled_image<image<f32, 3d>> %image, %sampler", "must be a sampled image of the operand's type"},
    {"image_of image<f32, 3d> %texture", "image_of: the result must be image<f32, 2d>"},
    {"sample f32x4 %image, %v", "sample: operand 1 must be a sampled image, but is image<f32, 2d>"},
    {"sample f32x4 %texture, %v [projective]", "sample: operand 2 must be at least 3 floats, but is f32x2"},
    {"sample f32x4 %texture, %v, %x [lod]", "sample: it has an option that does not apply to it"},
    {"sample f32x4 %texture, %v [bias]", "sample: needs 3 operands, but has 2"},
    {"sample f32x4 %texture, %v, %n [bias]", "sample: operand 3 must be 1 float, but is i32"},
    {"sample f32x4 %texture, %v, %nv [const_offset]", "`const_offset` or `const_offsets` must be a constant"},
    {"sample f32x4 %texture, %v, %x [compare]", "sample: the texel must be f32, but is f32x4"},
    {"sample f32x4 %texture, %v [sparse]", "sample: the result must be a struct of an integer and a texel"},
    {"sample_lod f32x4 %texture, %v", "sample_lod: needs one of `lod` and `grad`"},
    {"sample_lod f32x4 %texture, %v, %v, %x [grad]", "sample_lod: operand 4 must be 2 floats, but is f32"},
    {"gather f32x4 %texture, %v, %x", "gather: operand 3 must be 1 signless integer, but is f32"},
    {"gather f32x4 %texture, %v, 0, %nv [offsets]", "gather: operand 4 must be an array of 4 integer vectors"},
    {"fetch f32x4 %image, %v", "fetch: operand 2 must be at least 2 signless integers, but is f32x2"},
    {"image_write %image, %nv, %nv", "image_write: the texel must be f32x2, but is i32x2"},
    {"texel_pointer ptr<image, i32> %int, %nv, 0", "texel_pointer: operand 1 must be a pointer to an image"},
    {"texel_pointer ptr<image, f32> %storage, %nv, 0", "must be a pointer in `image` storage to the image's channel"},
    {"image_size i32 %image", "image_size: the result must be 2 signless integers, but is i32"},
    {"image_lod f32x3 %texture, %v", "image_lod: the result must be 2 floats, but is f32x3"},
    // Control flow.
    {"call f32 %x()", "call: operand 1 must be a function, but is f32"},
    {"call f32 %g()", "call: the number of values, 0, is not the 1 that its target takes"},
    {"call f32 %g(%n)", "call: operand 2 must be f32, but is i32"},
    {"call void %g(%x)", "call: the result must be f32, but is void"},
    {"emit_vertex %n", "emit_vertex: the stream must be a constant"},
    {"return %x", "return: needs 0 operands, but has 1"},
    {"kill\n demote", "demote: nothing may follow a terminator in its arm"},
    {"if %c [loop_body] {}", "if: only a block can be a `loop_body`"},
    {"if %c -> (%r: f32) { yield %x }", "jump: the number of values, 0, is not the 1 that its target takes"},
    {"block -> (%r: f32) { yield %n }", "jump: operand 1 must be f32, but is i32"},
    {"if %c { %y = fneg f32 %x } else { fneg f32 %y }", "fneg: operand 1 is not in scope"},
    {"loop (%i: i32 = 0) { break }\n ineg i32 %i", "ineg: operand 1 is not in scope"},
    {"loop (%i: i32) { break }", "param: those of loops and cases, and no others, have a value on entry"},
    {"loop (%i: i32 = %x) { break }", "param: operand 1 must be i32, but is f32"},
    {"if %c (%i: i32) {}", "param: must follow a function, a loop, a case or an end"},
    {"switch %n { case 1: break }", "switch: needs exactly one default, but has 0"},
    {"switch %n { case 1, 1: break\n default: break }", "switch: case 1 is repeated"},
    {"switch %n { case i64 1: break\n default: break }",
     "case: its values must be constants of the selector's type, i32"},
    {"switch %n { demote\n default: break }", "demote: nothing may stand before a switch's first case"},
});

constexpr auto kBadModules = std::to_array<Case>({
    {"%a = var private matrix<i32x2, 2>", "a matrix has 2 to 4 columns, which are float vectors"},
    {"%a = var private array<void>", "no part of a type may be void"},
    {"%a = var private array<f32, f32 1.0>", "an array's length must be a number or a global integer scalar"},
    {"%a = var private image<f32x4, 2d>", "an image's channel must be an integer or float scalar"},
    {"%a = var private sampled_image<f32>", "a sampled image is made of an image"},
    {"%a = var private spirv<Nop, sampler undef>", "a type's constants must be scalars, vectors or arrays of them"},
    {"%a = var private f32 @user_semantic(1)", "@user_semantic takes a string"},
    {"%a = var private f32 @uniform_id(sampler undef)", "@uniform_id takes a scalar or vector constant, or a global"},
    {"%a = spec f32x2 0.0", "spec: operand 1 must be a scalar constant, but is f32x2"},
    {"%a = var private f32\n%b = load f32 %a", "load: must stand in a function"},
    {"%a = spirv i32 Nop %b\n%b = spec i32 1", "spirv: a global, and its type, may use only earlier globals"},
    {"function -> f32 {}", "return: needs 1 operand, but has 0"},
    {"function %a { call void %b() }\nfunction %b { call void %a() }", "may not call itself, however indirectly"},
    {"%a = var private f32\nentry vertex %a", "entry point \"main\": it must name a function"},
    {"entry vertex function(%x: f32) {}", "its function must have no parameters and no result"},
    {"%a = spec i32 1\nentry vertex (%a) function {}", "it may list only global variables"},
    {"entry vertex fp_fast_math_default(0, 0) function {}", "`fp_fast_math_default` takes a type first"},
    {"%a = var private i32\nentry compute local_size_id(%a, 1, 1) function {}", "`local_size_id` takes constants"},
    {"%a = var input f32\nentry vertex () function { call void %g() }\nfunction %g { load f32 %a }",
     "line 3: entry point \"main\" uses an input or output that it does not list"},
    {"%a = var input f32x4 @location(0) @blend_src(0)", "@blend_src is only for fragment outputs"},
    {"%a = var output f32x4 @location(0) @blend_src(0)\nentry vertex function {}", "is only for fragment outputs"},
    {"struct $S { f32x4 @blend_src(0) }", "@blend_src is only for fragment outputs"},
    {"%a = var output f32x4 @location(0) @blend_src(2)", "@blend_src must be 0 or 1, but is 2"},
    {"%a = var output f32x4 @location(1) @blend_src(1)", "@blend_src(1) must be at @location(0)"},
    {"%a = var output f32x4 @location(0)\n%b = var output s32x4 @location(0) @blend_src(1)\nentry fragment function {}",
     "line 2: the two blend sources must have the same type, but are f32x4 and s32x4"},
    {"%a = var output f32x3 @builtin(position)", "must be a four-component float vector, f32x4 or f16x4, but is f32x3"},
    {"%a = var input array<s32x4, 3> @builtin(position)", "f32x4 or f16x4, but is array<s32x4, 3>"},
    {"struct $S { f64x4 @builtin(position) }", "f32x4 or f16x4, but is f64x4"},
});

std::string ParseError(std::string_view text) {
  Shader shader;
  return ErrorOf(Parse(text, shader));
}

std::string InFunction(std::string_view code) { return std::string(kPrologue).append(code) + "\n}"; }

TEST(Validate, StatesTheRuleThatCodeBreaks) {
  ASSERT_EQ(ParseError(InFunction("")), "");
  for (const Case& bad : kBadCode) {
    EXPECT_THAT(ParseError(InFunction(bad.text)), HasSubstr(std::string(bad.message))) << bad.text;
  }
}

TEST(Validate, StatesTheRuleThatAModuleBreaks) {
  for (const Case& bad : kBadModules)
    EXPECT_THAT(ParseError(bad.text), HasSubstr(std::string(bad.message))) << bad.text;
}

TEST(Validate, ShowsTheInstruction) {
  EXPECT_EQ(ParseError("function %f {\n%0 = ineg i32 1\n%1 = fadd f32 1.0, %0\n}"),
            "line 3: fadd: operand 2 must be f32, but is i32\n  %1 = fadd f32 1.0, %0");
}

TEST(Validate, AcceptsEveryKindOfPosition) {
  EXPECT_EQ(ParseError(R"(%a = var output f16x4 @builtin(position)
                          %b = var relaxed output f32x4 @builtin(position))"
                       "\nstruct $S { array<f32x4, 2> @builtin(position) }"),
            "");
}

// What text cannot express, and a faulty pass can.
class Damage : public ::testing::Test {
 public:
  void SetUp() override {
    Must(Parse(R"(%n = spec i32 1
                  %array = var private array<f32, %n>
                  function %f(%c: bool) {
                    %not = not bool %c
                    ^first: if %not { %leave = yield }
                    ^second: switch 0 {
                    case 1: %fall = fallthrough
                    case 2: break
                    default: %last = break
                    }
                    %return = return
                  })",
               shader));
  }

  Value Named(std::string_view name) const {
    for (uint32_t index = 0; index < shader.value_count(); ++index) {
      if (shader.View(shader.NameOf(Value(index))) == name) return Value(index);
    }
    throw std::invalid_argument(std::string(name));
  }

  void ExpectViolation(const char* message) const {
    EXPECT_THAT(Validate(shader).value_or(Violation()).message, HasSubstr(message));
  }

  Shader shader;
};

TEST_F(Damage, RemovedOperand) {
  shader.Remove(Named("not"));
  ExpectViolation("if: operand 1 has been removed");
}

TEST_F(Damage, MissingOperand) {
  shader.SetOperand(Named("not"), 0, Value());
  ExpectViolation("not: operand 1 must be a bool scalar or vector, but is missing");
}

TEST_F(Damage, MissingTerminator) {
  shader.Remove(Named("leave"));
  ExpectViolation("else: the arm before it must end in a terminator");
}

TEST_F(Damage, Jumps) {
  shader.SetTarget(Named("last"), shader.EndOf(Named("first")));
  ExpectViolation("jump: must go to a construct that encloses it");
  shader.SetTarget(Named("last"), shader.EndOf(Named("f")));
  ExpectViolation("jump: a function is left by `return`");
  shader.SetTarget(Named("last"), shader.Target(Named("fall")));
  ExpectViolation("jump: may fall through only to the next case");
  shader.SetTarget(Named("last"), Named("not"));
  ExpectViolation("jump: must go to an end, a loop or a case");
}

TEST_F(Damage, TornConstruct) {
  const Value end = shader.EndOf(Named("first"));
  shader.MoveRange(end, shader.Next(end), Named("first"));
  ExpectViolation("end: does not belong to the innermost construct");
}

TEST_F(Damage, InsertionBeforeARemovedInstruction) {
  const Value removed = Builder(shader, Named("return")).Demote();
  shader.Remove(removed);
  shader.Insert(removed, {.op = Op::kDemote});
  ExpectViolation("the list of instructions is broken");
}

TEST_F(Damage, GlobalAfterATypeThatUsesIt) {
  shader.MoveRange(Named("n"), Named("array"), Shader::kEndOfGlobals);
  ExpectViolation("var: a global, and its type, may use only earlier globals");
}

TEST_F(Damage, StructThatContainsItself) {
  const Type type = shader.DeclareStruct();
  shader.DefineStruct(type, std::array{Member{shader.ArrayType(type, 2)}});
  ExpectViolation("a struct must be defined before its use");
}

TEST_F(Damage, UnknownEnumerants) {
  shader.SetAttributes(Named("array"), shader.With({}, {Decoration::kBuiltIn, 999}));
  ExpectViolation("built-in 999 is unknown");
  shader.SetAttributes(Named("array"), shader.With({}, {Decoration{999}}));
  ExpectViolation("decoration 999 is unknown");
  shader.PointerType(Storage{999}, kF32);
  ExpectViolation("storage class 999 is unknown");
}

// A reader hands it whatever the bytes said. What it lets through must at least survive the text form.
TEST(Validate, ChecksAnyOpOnAnyOperands) {
  std::mt19937 random(1);
  Shader base;
  Must(Parse(kOpsSample, base));
  const auto pick = [&](size_t count) { return static_cast<uint32_t>(random() % count); };
  int accepted = 0;
  for (int round = 0; round < 100000; ++round) {
    const auto op = static_cast<Op>(pick(kOpCount));
    if (Has(TraitsOf(op), Traits::kStructural | Traits::kInterned | Traits::kInternal | Traits::kTerminator)) continue;
    std::vector<Value> operands(InfoOf(op).operands().size() + (pick(4) / 3));
    for (Value& operand : operands) operand = Value(pick(base.value_count()));
    const Type type = pick(2) == 0 ? Type(pick(base.type_count() + 1)) : base.TypeOf(Value(pick(base.value_count())));
    const uint32_t immediate = pick(2) == 0 ? pick(4) : 1U << pick(32);
    Shader shader = base;
    const Value last = shader.Previous(shader.EndOf(shader.FirstFunction()));
    shader.Insert(last, {op, type, operands, immediate});
    if (CheckInstruction(shader, shader.Previous(last)) || Validate(shader)) continue;
    ++accepted;
    const std::string text = Print(shader);
    ASSERT_EQ(ErrorOf(Parse(text, shader)), "") << text;
    ASSERT_EQ(Print(shader), text);
  }
  EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace irpass::test

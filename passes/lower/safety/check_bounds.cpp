// A guest reads zeros past the end of a buffer. A host without robust access may read anything, or lose the device.
#include <irpass/passes/access_path.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/retype.h>

#include <algorithm>

namespace irpass {
namespace {

bool IsBuffer(Storage storage) {
  return storage == Storage::kUniform || storage == Storage::kStorageBuffer || storage == Storage::kPushConstant ||
         storage == Storage::kPhysicalStorageBuffer;
}

class BoundsChecker {
 public:
  BoundsChecker(Shader& shader, bool buffers, bool arrays)
      : shader_(shader),
        buffers_(buffers),
        arrays_(arrays),
        has_vertex_arrays_(std::ranges::any_of(shader.entry_points(), [](const EntryPoint& entry) {
          return entry.stage != Stage::kVertex && entry.stage != Stage::kFragment;
        })) {}

  bool Visit(Builder& b, Value value) {
    const Op op = shader_.OpOf(value);
    if (op == Op::kExtractDynamic || op == Op::kInsertDynamic) return arrays_ && CheckLane(b, value);
    const bool may_access = op == Op::kLoad || op == Op::kStore || op == Op::kForeign || op == Op::kArrayLength ||
                            shader_.Is(value, Traits::kIsAtomic);
    const bool only_addresses = op == Op::kForeign && shader_.KindOf(shader_.TypeOf(value)) == TypeKind::kPointer;
    if (!may_access || only_addresses || shader_.OperandCount(value) == 0) return false;
    const Value pointer = shader_.Operand(value, 0);
    if (shader_.KindOf(shader_.TypeOf(pointer)) != TypeKind::kPointer) return false;
    return (IsBuffer(shader_.StorageOf(pointer)) ? buffers_ : arrays_) && CheckAccess(b, value);
  }

 private:
  struct Check {
    Value in_bounds{};
    bool has_safe_index = true;  // a run-time array may be empty
  };

  // Compares and clamps in 32 bits, or in the index's own width if that is more.
  static void Limit(Builder& b, Value& index, Value count, Check& check) {
    const Shader& shader = b.shader();
    const Type type = shader.TypeOf(index).bits() > 32 ? kI64 : kI32;
    index = ConvertWidth(b, index, type.Signed());
    const Value fits = b.ULt(index, ConvertWidth(b, Reinterpret(b, count, shader.TypeOf(count).Signless()), type));
    index = b.Select(fits, index, b.shader().Zero(type));
    check.in_bounds = check.in_bounds ? b.And(check.in_bounds, fits) : fits;
  }

  bool CheckLane(Builder& b, Value value) {
    const uint32_t last = shader_.OperandCount(value) - 1;
    const Value vector = shader_.Operand(value, 0);
    Value index = shader_.Operand(value, last);
    Check check;
    Limit(b, index, shader_.Int(shader_.TypeOf(vector).lanes()), check);
    shader_.SetOperand(value, last, index);
    const Value otherwise = last == 2 ? vector : shader_.Zero(shader_.TypeOf(value));
    shader_.Replace(value, b.Select(check.in_bounds, Repeat(b, value), otherwise));
    return true;
  }

  // The length of what index `at` selects from. None if it need not, or cannot, be checked.
  Value CountAt(Builder& b, const AccessPath& path, size_t at, Type type) {
    const Storage storage = shader_.StorageOf(path.root);
    // The index of a vertex has rules of its own.
    if (at == 0 && has_vertex_arrays_ && (storage == Storage::kInput || storage == Storage::kOutput) &&
        !shader_.Find(path.root, Decoration::kPatch))
      return {};
    if (type.IsDescribed() && shader_.Describe(type).length) return shader_.Resolve(shader_.Describe(type).length);
    if (const uint32_t count = shader_.ElementCount(type); count != 0)
      return shader_.SplatBits(path.indices[at]).value_or(count) < count ? Value() : shader_.Int(count);
    if (at == 0 || storage != Storage::kStorageBuffer) return {};
    const auto member = static_cast<uint32_t>(shader_.BitsOf(path.indices[at - 1]));
    const Value block = path.Build(b, at - 1);
    return shader_.KindOf(shader_.PointeeOf(block)) == TypeKind::kStruct
               ? b.Emit(Op::kArrayLength, kI32, {block}, member)
               : Value();
  }

  bool CheckAccess(Builder& b, Value value) {
    AccessPath path(shader_, shader_.Operand(value, 0));
    Check check;
    Type type = shader_.PointeeOf(path.root);
    for (size_t at = 0; at < path.indices.size(); type = IndexedType(shader_, type, path.indices[at++])) {
      const Value count = CountAt(b, path, at, type);
      if (!count) continue;
      const Flags flags = shader_.FlagsOf(path.indices[at]) & Flags::kNonUniform;
      Limit(b, path.indices[at], count, check);
      shader_.SetFlags(path.indices[at], flags);
      check.has_safe_index &= shader_.OpOf(count) != Op::kArrayLength;
    }
    if (!check.in_bounds) return false;

    const auto access = [&] {
      shader_.SetOperand(value, 0, path.Build(b));
      return Repeat(b, value);
    };
    const Type result = shader_.TypeOf(value);
    if (result.IsVoid()) {
      b.If(check.in_bounds, [&] { access(); });
      shader_.Remove(value);
    } else if (Has(shader_.TraitsOf(result), TypeTraits::kOpaque | TypeTraits::kPointer | TypeTraits::kUnsized)) {
      // These have no zero.
      shader_.Replace(value, access());
    } else if (shader_.OpOf(value) == Op::kLoad && check.has_safe_index && result.IsPrimitive()) {
      shader_.Replace(value, b.Select(check.in_bounds, access(), shader_.Zero(result)));
    } else {
      shader_.Replace(value, b.If(check.in_bounds, access, [&] { return shader_.Zero(result); }));
    }
    return true;
  }

  Shader& shader_;
  bool buffers_;
  bool arrays_;
  bool has_vertex_arrays_;
};

PassResult CheckBounds(PassContext& context) {
  Shader& shader = context.shader();
  const Status inlined = InlineIfPassed(context, [&](Value argument) {
    const bool is_pointer = shader.KindOf(shader.TypeOf(argument)) == TypeKind::kPointer;
    return is_pointer && (!AccessPath(shader, argument).indices.empty() || IsBuffer(shader.StorageOf(argument)));
  });
  if (!inlined) return inlined.error();
  BoundsChecker checker(shader, context.argument("buffers").integer() != 0, context.argument("arrays").integer() != 0);
  return ForEachInstruction(shader, [&](Builder& b, Value value) { return checker.Visit(b, value); });
}

constexpr std::array kParameters = {
    Parameter{.key = "buffers", .description = "Whether to check buffers and push constants.", .default_value = "true"},
    Parameter{
        .key = "arrays", .description = "Whether to check all other arrays and vectors.", .default_value = "true"},
};

}  // namespace

constexpr Pass passes::kCheckBounds{
    .name = "check-bounds",
    .summary = "Makes a read at an index that is out of bounds give zero, and drops such a write.",
    .details =
        "An atomic does both. An array of images or samplers gives its first. Texels, the index of an input or output "
        "vertex, and arrays whose length the shader cannot know are not checked.",
    .parameters = kParameters,
    .example = {.shader = R"(%in = var input i32 @location(0)
%out = var output f32 @location(0)
%table = var private array<f32, 2> = (0.25, 0.75)
entry vertex function {
  %i = load i32 %in
  %p = access ptr<private, f32> %table, %i
  %x = load f32 %p
  store %out, %x
})"},
    .run = CheckBounds,
};

}  // namespace irpass

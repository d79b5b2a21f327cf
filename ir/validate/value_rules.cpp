// Rules for composites, conversions and matrices.
#include <irpass/ir/text.h>

#include <llvm/ADT/DenseSet.h>

#include "concat.h"
#include "validate/checker.h"

namespace irpass::validate {
namespace {

using TypePairs = llvm::SmallDenseSet<std::pair<uint32_t, uint32_t>, 16>;

// Whether two types differ only in layout. `seen` keeps types that share parts from taking exponential time.
bool MatchLogically(const Shader& shader, Type a, Type b, TypePairs& seen, uint32_t depth) {
  if (a == b) return true;
  const TypeKind kind = shader.KindOf(a);
  if (kind != shader.KindOf(b) || (kind != TypeKind::kArray && kind != TypeKind::kStruct)) return false;
  const TypeInfo& left = shader.Describe(a);
  const TypeInfo& right = shader.Describe(b);
  if (left.count != right.count || left.length != right.length || depth > kMaxTypeDepth) return false;
  if (!seen.insert({a.index(), b.index()}).second) return true;
  for (uint32_t index = 0; index < (kind == TypeKind::kStruct ? left.count : 1); ++index) {
    if (!MatchLogically(shader, shader.ElementType(a, index), shader.ElementType(b, index), seen, depth + 1)) {
      return false;
    }
  }
  return true;
}

bool CheckLanesOf(Checker& c, uint32_t index, Type vector) {
  return (c.type(index).IsPrimitive() && c.type(index).scalar() == vector.scalar()) ||
         c.Mismatch(index, Concat("made of ", PrintType(c.shader(), vector.scalar())));
}

bool CheckVectorParts(Checker& c) {
  uint32_t lanes = 0;
  for (uint32_t index = 0; index < c.count(); ++index) {
    if (!CheckLanesOf(c, index, c.result())) return false;
    lanes += c.type(index).lanes();
  }
  return lanes == c.result().lanes() ||
         c.Fail(Concat("the result has ", c.result().lanes(), " lanes, but the operands have ", lanes));
}

// The signless type of the element that the immediate names. Void, with a message, if there is none.
Type NamedElement(Checker& c) {
  const Type element = c.shader().ElementType(c.type(0), c.immediate());
  if (element.IsVoid()) c.NoSuchElement(c.type(0), c.immediate());
  return element.Signless();
}

// A vector counts as one column.
struct Shape {
  Type column;
  uint32_t columns = 1;

  uint32_t rows() const { return column.lanes(); }
  Type row() const { return column.WithLanes(columns); }
  bool operator==(const Shape&) const = default;
};

Shape ShapeOf(const Checker& c, Type type) {
  const TypeInfo* matrix = c.As(type, TypeKind::kMatrix);
  return matrix != nullptr ? Shape{matrix->element, matrix->count} : Shape{type};
}

bool ResultHasShape(Checker& c, Shape shape) {
  return ShapeOf(c, c.result()) == shape ||
         c.Mismatch(Checker::kResult, Concat("matrix<", PrintType(c.shader(), shape.column), ", ", shape.columns, ">"));
}

}  // namespace

bool CheckCopyLogical(Checker& c) {
  TypePairs seen;
  return c.Require(c.result().IsDescribed() && MatchLogically(c.shader(), c.type(0), c.result(), seen, 0),
                   Checker::kResult, "an array or struct that differs from the operand only in layout");
}

bool CheckConstruct(Checker& c) {
  if (c.result().IsVector()) return CheckVectorParts(c);
  const std::optional<uint32_t> count = FixedElementCount(c.shader(), c.result());
  if (!count) return c.Mismatch(Checker::kResult, "a composite of fixed size");
  if (!c.CountIs(*count)) return false;
  for (uint32_t index = 0; index < c.count(); ++index) {
    if (!c.OperandIs(index, c.shader().ElementType(c.result(), index).Signless())) return false;
  }
  return true;
}

bool CheckExtract(Checker& c) {
  const Type element = NamedElement(c);
  return !element.IsVoid() && c.ResultIs(element);
}

bool CheckInsert(Checker& c) {
  const Type element = NamedElement(c);
  return !element.IsVoid() && c.OperandIs(1, element);
}

bool CheckShuffle(Checker& c) {
  if (!c.Require(c.result().IsVector(), Checker::kResult, "a vector")) return false;
  for (uint32_t index = 0; index < 2; ++index) {
    if (!c.Require(c.type(index).IsVector(), index, "a vector") || !CheckLanesOf(c, index, c.result())) return false;
  }
  const Swizzle swizzle(c.immediate());
  const uint32_t sources = c.type(0).lanes() + c.type(1).lanes();
  for (uint32_t lane = 0; lane < c.result().lanes(); ++lane) {
    if (swizzle[lane] >= sources) return c.Fail(Concat("there is no lane ", swizzle[lane], " among ", sources));
  }
  return true;
}

bool CheckVectorOperand(Checker& c) { return c.Require(c.type(0).IsVector(), 0, "a vector"); }

bool CheckSelect(Checker& c) {
  const bool lanes_fit = c.type(0).IsScalar() || (c.result().IsVector() && c.result().lanes() == c.type(0).lanes());
  return c.OperandIs(1, c.result()) && c.OperandIs(2, c.result()) &&
         c.Require(lanes_fit, 0, "a scalar, or have the result's lanes");
}

bool CheckBitcast(Checker& c) {
  const auto is_number = [](Type type) { return type.IsPrimitive() && !type.IsBool(); };
  const auto size = [](Type type) { return type.bits() * type.lanes(); };
  return c.Require(is_number(c.type(0)), 0, "an integer or float scalar or vector") &&
         c.Require(is_number(c.result()) && size(c.result()) == size(c.type(0)), Checker::kResult,
                   "a scalar or vector of the operand's size");
}

bool CheckWidthChanges(Checker& c) {
  return c.Require(c.result().bits() != c.type(0).bits(), Checker::kResult, "of another width than the operand");
}

bool CheckOpaque(Checker& c) { return c.Require(c.type(0).IsPrimitive(), 0, "a scalar or vector"); }

bool CheckQuantize(Checker& c) { return c.Require(c.result().bits() == 32, 0, "made of f32"); }
bool CheckCross(Checker& c) { return c.Require(c.result().lanes() == 3, 0, "a vector of 3 lanes"); }

bool CheckDirect3DOp(Checker& c) {
  const bool takes_doubles = c.op() == Op::kFToUSat || c.op() == Op::kFToSSat;
  return c.Require(!c.shader().IsGlobal(c.value()), "must stand in a function") &&
         c.Require(c.result().bits() == 32, Checker::kResult, "32 bits wide") &&
         c.Require(c.type(0).bits() == 32 || (takes_doubles && c.type(0).bits() == 64), 0, "32 bits wide");
}

bool CheckMatrixOp(Checker& c) {
  const Shape a = ShapeOf(c, c.type(0));
  const Shape b = ShapeOf(c, c.type(c.count() - 1));
  switch (c.op()) {
    case Op::kMatrixScale:
      return c.OperandIs(1, a.column.scalar());
    case Op::kMatrixTimesVector:
      return c.OperandIs(1, a.row()) && c.ResultIs(a.column);
    case Op::kVectorTimesMatrix:
      return c.OperandIs(0, b.column) && c.ResultIs(b.row());
    case Op::kMatrixTimesMatrix:
      return c.Require(b.column == a.row(), 1, "a matrix whose columns are like the first one's rows") &&
             ResultHasShape(c, {a.column, b.columns});
    case Op::kOuterProduct:
      return CheckLanesOf(c, 1, a.column) && ResultHasShape(c, {a.column, b.rows()});
    case Op::kTranspose:
      return ResultHasShape(c, {a.row(), a.rows()});
    default:
      return c.Require(a.rows() == a.columns, 0, "a square matrix") &&
             (c.op() != Op::kDeterminant || c.ResultIs(a.column.scalar()));
  }
}

}  // namespace irpass::validate

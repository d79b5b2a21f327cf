#include "declarations.h"
#include "foreign.h"

#include <bit>

namespace irpass::spirv::frontend {
namespace {

Type ReadScalar(Module& m, ScalarKind kind) {
  const uint32_t bits = m.Word(2);
  if (!std::has_single_bit(bits) || bits < (kind == ScalarKind::kFloat ? 16 : 8) || bits > 64) {
    m.Fail("a width of " + std::to_string(bits) + " bits is not Vulkan's");
    return {};
  }
  m.has_int64 |= kind != ScalarKind::kFloat && bits == 64;
  return {kind, bits};
}

Type ReadForeignType(Module& m, Annotations& annotations) {
  Operands operands;
  ReadForeignOperands(m, ShapeOf(m.opcode())->layout, 2, operands);
  m.has_foreign_types = true;
  return m.shader().ForeignType(ToForeign(m.opcode()), operands, annotations.Take(m.IdAt(1)).attributes);
}

Type ReadArray(Module& m, Annotations& annotations) {
  Shader& shader = m.shader();
  TypeInfo info{.kind = TypeKind::kArray, .element = m.TypeAt(2), .attributes = annotations.Take(m.IdAt(1)).attributes};
  if (m.opcode() == Opcode::kTypeArray) {
    const Value length = m.ValueAt(3);
    if (!shader.TypeOf(length).IsInt() || !shader.TypeOf(length).IsScalar()) {
      m.Fail("the length is not an integer");
    } else if (shader.OpOf(length) != Op::kConstant) {
      info.length = length;
    } else if (shader.BitsOf(length) - 1 < UINT32_MAX) {
      info.count = static_cast<uint32_t>(shader.BitsOf(length));
    } else {
      m.Fail("the length must be from 1 to 2^32 - 1");
    }
  }
  return shader.InternType(info);
}

Type ReadImage(Module& m) {
  if (m.Word(4) > 2 || m.Word(5) > 1 || m.Word(6) > 1 || m.Word(7) > 2) m.Fail("an operand is out of range");
  const ImageInfo image{.dim = m.Enumerant<Dim>(3, "dimension"),
                        .format = m.Enumerant<ImageFormat>(8, "image format"),
                        .depth = static_cast<ImageInfo::Depth>(m.Word(4)),
                        .usage = static_cast<ImageInfo::Usage>(m.Word(7)),
                        .arrayed = m.Word(5) != 0,
                        .multisampled = m.Word(6) != 0};
  return m.shader().InternType({.kind = TypeKind::kImage, .element = m.TypeAt(2), .image = image});
}

Type ReadStruct(Module& m, Annotations& annotations) {
  Shader& shader = m.shader();
  const Id& id = m.IdAt(1);
  llvm::SmallVector<Member, 16> members;
  for (uint32_t at = 2; at < m.size(); ++at) members.push_back({.type = m.TypeAt(at)});
  const Annotations::Found found = annotations.Take(id, members);
  const Type type = shader.KindOf(id.type) == TypeKind::kStruct ? id.type : shader.DeclareStruct();
  shader.DefineStruct(type, members, found.attributes, found.name);
  return type;
}

// Before SPIR-V 1.3, a storage buffer was a Uniform variable whose struct is a BufferBlock.
Type ReadPointer(Module& m, Annotations& annotations, Type pointee) {
  Shader& shader = m.shader();
  auto storage = m.Enumerant<Storage>(2, "storage class");
  if (storage == Storage::kUniform) {
    Type block = pointee;
    while (shader.KindOf(block) == TypeKind::kArray) block = shader.Describe(block).element;
    if (block.IsDescribed() && shader.Find(shader.Describe(block).attributes, Decoration::kBufferBlock)) {
      storage = Storage::kStorageBuffer;
    }
  }
  return shader.InternType({.kind = TypeKind::kPointer,
                            .element = pointee,
                            .storage = storage,
                            .attributes = annotations.Take(m.IdAt(1)).attributes});
}

std::optional<Type> ReadAnyType(Module& m, Annotations& annotations) {
  Shader& shader = m.shader();
  switch (m.opcode()) {
    case Opcode::kTypeVoid:
      return kVoid;
    case Opcode::kTypeBool:
      return kBool;
    case Opcode::kTypeInt:
      return ReadScalar(m, m.Word(3) != 0 ? ScalarKind::kSignedInt : ScalarKind::kInt);
    case Opcode::kTypeFloat:
      return m.size() > 3 ? ReadForeignType(m, annotations) : ReadScalar(m, ScalarKind::kFloat);
    case Opcode::kTypeVector:
      if (m.Word(3) == 0) m.Fail("a vector needs components");
      if (m.TypeAt(2).IsScalar() && m.Word(3) >= 2 && m.Word(3) <= kMaxLanes) return m.TypeAt(2).WithLanes(m.Word(3));
      return ReadForeignType(m, annotations);
    case Opcode::kTypeMatrix:
      if (!m.TypeAt(2).IsVector() || !m.TypeAt(2).IsFloat() || m.Word(3) < 2 || m.Word(3) > kMaxLanes) {
        m.Fail("a matrix has two to four columns, which are float vectors");
      }
      return shader.MatrixType(m.TypeAt(2), m.Word(3));
    case Opcode::kTypeImage:
      return ReadImage(m);
    case Opcode::kTypeSampler:
      return shader.InternType({.kind = TypeKind::kSampler});
    case Opcode::kTypeSampledImage:
      if (shader.KindOf(m.TypeAt(2)) != TypeKind::kImage) m.Fail("the operand is not an image type");
      return shader.InternType({.kind = TypeKind::kSampledImage, .element = m.TypeAt(2)});
    case Opcode::kTypeArray:
    case Opcode::kTypeRuntimeArray:
      return ReadArray(m, annotations);
    case Opcode::kTypeStruct:
      return ReadStruct(m, annotations);
    case Opcode::kTypePointer:
      return ReadPointer(m, annotations, m.TypeAt(3));
    case Opcode::kTypeUntypedPointerKHR:
    case Opcode::kTypeAccelerationStructureKHR:
    case Opcode::kTypeRayQueryKHR:
    case Opcode::kTypeHitObjectNV:
    case Opcode::kTypeHitObjectEXT:
    case Opcode::kTypeBufferEXT:
    case Opcode::kTypeCooperativeMatrixKHR:
    case Opcode::kTypeCooperativeMatrixNV:
    case Opcode::kTypeVectorIdEXT:
    case Opcode::kTypeTensorARM:
    case Opcode::kTypeTensorLayoutNV:
    case Opcode::kTypeTensorViewNV:
    case Opcode::kTypeNodePayloadArrayAMDX:
      return ReadForeignType(m, annotations);
    default:
      return std::nullopt;
  }
}

}  // namespace

bool ReadType(Module& module, Annotations& annotations) {
  Module& m = module;
  const bool is_pointer = m.opcode() == Opcode::kTypePointer;
  if (is_pointer && m.IdAt(1).kind == Id::Kind::kType) return true;  // it was declared ahead
  // Functions carry their own signatures. Some producers declare a pointer to every type, void included.
  if (m.opcode() == Opcode::kTypeFunction || (is_pointer && m.IdAt(3).type.IsVoid())) {
    m.NewIdAt(1).kind = Id::Kind::kDropped;
    return true;
  }
  if (m.opcode() == Opcode::kTypeStruct) m.NewIdAt(1);  // before an earlier struct could be overwritten
  if (m.failed()) return true;
  const std::optional<Type> type = ReadAnyType(m, annotations);
  if (!type) return false;
  if (type->IsDescribed() && m.shader().Describe(*type).depth > kMaxTypeDepth) {
    m.Fail("types are nested more than " + std::to_string(kMaxTypeDepth) + " deep");
  }
  Id& id = m.NewIdAt(1);
  id.kind = Id::Kind::kType;
  id.type = *type;
  return true;
}

void DeclareForwardPointers(Module& module, Annotations& annotations) {
  Module& m = module;
  const uint32_t resume = m.offset();
  do {
    if (m.opcode() == Opcode::kTypeForwardPointer) {
      m.IdAt(1).index = 1;
    } else if (m.opcode() == Opcode::kTypePointer && m.IdAt(1).index == 1) {
      Id& pointee = m.IdAt(3);
      if (pointee.kind == Id::Kind::kUndefined && pointee.type.IsVoid()) pointee.type = m.shader().DeclareStruct();
      const Type type = ReadPointer(m, annotations, pointee.type);
      Id& pointer = m.NewIdAt(1);
      pointer.kind = Id::Kind::kType;
      pointer.type = type;
    }
  } while (m.Advance() && m.opcode() != Opcode::kFunction);
  m.Seek(resume);
}

}  // namespace irpass::spirv::frontend

// Decodes, in the shader, vertex attributes whose format the host cannot fetch.
//
//   in f32x4 normal  ->  in i32 normal; private f32x4 = decode(normal)
#include <irpass/passes/builtin.h>

#include "lower/examples.h"
#include "lower/vertex/attributes.h"

namespace irpass {
namespace {

PassResult LowerVertexFormats(PassContext& context) {
  return DecodeAttributes(context, [](Builder& b, const AttributeToDecode& attribute) {
    const Type fetched = attribute.format.FetchedType(attribute.lanes);
    const Value input = RequireInPlaceOf(b.shader(), attribute.function, attribute.slot, fetched);
    return attribute.format.Decode(b, b.Load(input), attribute.lanes);
  });
}

constexpr std::array kParameters = {
    Parameter{
        .key = Parameter::kNumbered,
        .type = ParameterType::kText,
        .description = "The format of the attribute at location N, such as `r8g8b8_sint` or `r16g16_snorm_swap16`.",
        .check = CheckFormat},
};

}  // namespace

constexpr Pass passes::kLowerVertexFormats{
    .name = "lower-vertex-formats",
    .summary = "Decodes, in a vertex shader, attribute formats that the host cannot fetch.",
    .details =
        "A format names its channels and their widths from the lowest bit. Then comes one of `_unorm`, `_snorm`, "
        "`_snorm_nozero`, `_uscaled`, `_sscaled`, `_uint`, `_sint`, `_ufloat` and `_sfloat`, and perhaps `_swap16`, "
        "`_swap32` or `_swap_halves`. The host binds the same channels as UINT, or as SINT if they are signed integers "
        "in memory; if they are packed or swapped, it binds whole words as UINT. A location that the shader does not "
        "declare is ignored.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "0=r10g10b10a2_sscaled", .shader = kPositionExample},
    .run = LowerVertexFormats,
};

}  // namespace irpass

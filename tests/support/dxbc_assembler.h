// Small DXBC programs for tests, in the syntax that fxc and `irpass dis` print.
//
//   const std::string container = AssembleDxbc(R"(ps_5_0
//     dcl_input_ps constant v1.xy : BLENDINDICES0 uint
//     dcl_output o0.xyzw
//     utof o0.xyzw, v1.xyxy
//     ret)");
//   compiler.Compile(AsBytes(container), {});
//
// - A number with a point or an exponent is a float, as are `inf` and `nan`. Any other is an integer, in any
// instruction.
// - r0, v0, o0, x0[i] and cb0[i] without lanes mean all four. A swizzle of two or three letters repeats its last.
// - The signatures follow from the declarations: register N is a float TEXCOORDN, SV_TargetN or a system value. After
//   a colon, a declaration may give its element another semantic, a type (float, int, uint) or a mask (such as .xyz).
// - `;` ends an instruction as a new line does, and `//` starts a comment.
// - Nothing checks that the program is legal. An error of syntax throws, and quotes the instruction.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace irpass::test {

// The bytes of a container with the signatures and the code.
std::string AssembleDxbc(std::string_view text);

}  // namespace irpass::test

#version 450
layout(location = 0) in vec3 slope;
layout(location = 1) flat in ivec2 counts;
layout(push_constant) uniform Push { float scale; };
layout(location = 0) out vec4 derivatives;
layout(location = 2) out ivec4 integers;

void main() {
  precise float curve = slope.x * slope.y * scale;
  derivatives = vec4(dFdxFine(curve), dFdyFine(curve), dFdx(slope.z), fwidth(slope.x));
  integers = ivec4(counts - ivec2(gl_FragCoord.xy), gl_FrontFacing, gl_FragCoord.z * 8);
  gl_FragDepth = slope.z;
  if (gl_FragCoord.x == 1.5) discard;
}

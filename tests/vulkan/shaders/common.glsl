// What each shader here starts with. A shader defines Test, which Puts what it computes and Flushes after each topic:
// the word that differs then names the topic. None may do anything whose result is undefined.
#extension GL_EXT_control_flow_attributes : require

#ifndef OWN_WORKGROUP_SIZE
layout(local_size_x = 64) in;
#endif

struct Input {
  uvec4 u;
  vec4 f;  // with zeros, infinities and NaNs of both signs
};

#ifndef READ_ONLY
#define READ_ONLY readonly
#endif

layout(binding = 0) READ_ONLY buffer Inputs { Input inputs[]; };
layout(binding = 1) writeonly buffer Results { uint results[][64]; };
// Bindings 2 and 3 are one buffer, with 16 words of noise for each invocation.

uint hash = 1;
uint flushed = 0;

void Put(uint x) {
  hash = (hash ^ x) * 0x9E3779B1u;
  hash ^= hash >> 15;
}
void Put(int x) { Put(uint(x)); }
void Put(bool x) { Put(x ? 3u : 5u); }
// A NaN's sign and payload are the device's choice.
void Put(float x) {
  uint bits = floatBitsToUint(x);
  Put((bits & 0x7FFFFFFFu) > 0x7F800000u ? 0x7FC00000u : bits);
}
void Put(uvec4 v) { Put(v.x); Put(v.y); Put(v.z); Put(v.w); }
void Put(ivec4 v) { Put(uvec4(v)); }
void Put(vec4 v) { Put(v.x); Put(v.y); Put(v.z); Put(v.w); }

void Flush() {
  results[gl_GlobalInvocationID.x][flushed++] = hash;
  hash = 1;
}

void Test(uvec4 u, vec4 f);

void main() {
  Test(inputs[gl_GlobalInvocationID.x].u, inputs[gl_GlobalInvocationID.x].f);
  Flush();
}

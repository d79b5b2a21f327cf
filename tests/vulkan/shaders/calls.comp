// Functions with out parameters, private state and early returns.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

uint state = 3;

void Swap(inout uint a, inout uint b) {
  uint t = a;
  a = b;
  b = t;
}

void Divide(uint n, uint d, out uint quotient, out uint remainder) {
  quotient = remainder = ~0u;
  if (d == 0) return;
  quotient = n / d;
  remainder = n % d;
}

// Its argument is a copy, so the two writes do not meet until it returns.
void Shadowed(inout uint x) {
  x += 1;
  state *= 7;
  Put(x);
}

uint Consume(uint x) {
  x *= 2;
  return x + state++;
}

uint Fresh(uint index) {
  uint local[3] = {1, 2, 3};
  local[index % 3] += state;
  return local[0] * local[1] + local[2];
}

void Fill(out uint list[3], uint seed) {
  for (int i = 0; i < 3; ++i) list[i] = Consume(seed + i);
}

void Scale(inout uvec2 pair) { pair = pair.yx * uvec2(3, 5); }

uint Depth3(uint x) { if (x % 3 == 0) return 1; ++state; return x / 3; }
uint Depth2(uint x) { if (Depth3(x) % 2 == 0) return Depth3(x + 1); state += 2; return 2; }
uint Depth1(uint x) { if (Depth2(x) == 2) { if (x > 100) return 3; } else { return Depth2(x / 2); } return 4; }

uint AllArmsReturn(uint x) {
  if (x % 2 == 0) return x / 2; else return 3 * x + 1;
}

void Test(uvec4 u, vec4 f) {
  uint a = u.x, b = u.y;
  Swap(a, b);
  if (u.z % 2 == 0) Swap(b, a);
  uint q, r;
  Divide(a, b, q, r);
  Put(uvec4(a, b, q, r));
  Divide(u.z, 0, q, a);
  Divide(q, 10, q, r);
  Put(uvec4(a, b, q, r));
  Flush();

  Shadowed(state);
  Put(state);
  Put(Consume(a) - Consume(a) + a);
  Consume(b);
  Put(state);
  for (uint i = 0; i < u.w % 4; ++i) Put(Fresh(u[i]) + Fresh(i));
  Flush();

  uint list[3];
  Fill(list, u.x);
  Swap(list[u.y % 3], a);
  Swap(list[0], list[2]);
  uvec4 v = u;
  Scale(v.wy);
  Swap(v.x, v[1 + u.z % 3]);
  Put(uvec4(list[0], list[1], list[2], a));
  Put(v);
  Flush();

  Put(Depth1(u.x) + Depth1(u.y));
  Put(AllArmsReturn(AllArmsReturn(u.z)));
  Put(state);
  Flush();

  // Built-in functions with out parameters.
  uint carry, borrow, high, low;
  Put(uaddCarry(u.x, u.y, carry));
  Put(usubBorrow(u.z, u.w, borrow));
  umulExtended(u.x, u.w, high, low);
  Put(uvec4(carry, borrow, high, low));
  vec2 whole = vec2(7);
  int exponent = 9;
  Put(modf(float(u.x % 1000) / 8, whole.y));
  Put(frexp(float(u.y % 1000 + 1), exponent));
  Put(vec4(whole, exponent, 0));
}

// Structs, arrays and matrices in local and private memory.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

struct Inner {
  uvec2 pair;
  int list[3];
};

struct Outer {
  Inner inner[2];
  bool flag;
  mat2x3 matrix;
};

const uint kTable[5] = {2, 3, 5, 7, 11};
uint counters[3] = {10, 20, 30};

void Put(Inner inner) { Put(uvec4(inner.pair, inner.list[0], inner.list[1])); Put(inner.list[2]); }

void Put(Outer outer) {
  Put(outer.inner[0]);
  Put(outer.inner[1]);
  Put(outer.flag);
  Put(vec4(outer.matrix[0], 0));
  Put(vec4(outer.matrix[1], 0));
}

Inner MakeInner(uint x) {
  if (x % 2 == 0) return Inner(uvec2(x, 1), int[](2, 3, 4));
  return Inner(uvec2(5, 6), int[](7, int(x), 8));
}

uint Count(uint index) { return counters[index]++; }

void Test(uvec4 u, vec4 f) {
  Outer a = Outer(Inner[](MakeInner(u.x), MakeInner(u.y)), u.z > 5, mat2x3(1, 2, 3, 4, 5, 6));
  Outer before = a;
  a.inner[u.z % 2].list[u.w % 3] = -1;
  a.inner[1].pair[u.x % 2] += 3;
  a.matrix[u.y % 2][u.z % 3] = f.x;
  a.matrix[1].y = f.y;
  Put(a);
  Put(before);
  Put(a.inner[0] == before.inner[0]);
  Flush();

  // A store at an unknown index lies between a store and a load at a known one, and the reverse.
  uint list[4] = {0, 1, 2, 3};
  list[2] = u.x;
  list[u.y % 4] = 100;
  Put(list[2]);
  list[u.z % 4] = 200;
  list[1] = 300;
  Put(list[u.z % 4]);
  list[0] = 400;
  Put(list[u.w % 4]);
  list[0] = 500;
  list[list[3] % 4] = list[0];
  Put(uvec4(list[0], list[1], list[2], list[3]));
  Flush();

  // A copy is a snapshot, even if it is read only after its source has changed.
  uint copy[4] = list;
  list[u.x % 4] = 600;
  Put(copy[u.y % 4]);
  if (u.z % 2 == 0) copy = list;
  Put(copy[u.w % 4]);
  Inner chosen = u.x % 3 == 0 ? a.inner[0] : before.inner[1];
  a.inner[0] = a.inner[1];
  a.inner[1] = chosen;
  Put(a.inner[u.y % 2]);
  Flush();

  uint grid[3][2];
  for (uint i = 0; i < 6; ++i) grid[i / 2][i % 2] = kTable[(i + u.x % 8) % 5];
  grid[u.y % 3] = grid[u.z % 3];
  Put(grid[u.w % 3][1] + grid[2][u.x % 2] * kTable[3]);
  uint mostly_constant[3] = {4, 5, 6};
  Put(mostly_constant[u.x % 3]);
  if (u.y % 2 == 0) mostly_constant[1] = 9;
  Put(mostly_constant[u.z % 3]);
  Put(Count(u.x % 3) + Count(1) * Count(u.y % 3));
  Flush();

  // A struct that goes round a loop, with some members that change and some that do not.
  Inner state = MakeInner(u.w);
  for (uint i = 0; i < u.x % 4; ++i) {
    state.pair = state.pair.yx;
    if (i == 1) state = MakeInner(state.pair.x + i); else state.list[i] += state.list[0];
  }
  Put(state);
  Flush();

  // Small integers, so that every product is exact in any order.
  mat3 m = mat3(u.x % 5, 1, 2, 3, u.y % 7, 4, 5, 6, u.z % 3) + 1;
  mat3 n = transpose(m);
  n[u.w % 3] = m[2].zxy;
  mat3 known = mat3(1, 2, 3, 4, 5, 6, 7, 8, 10);
  vec3 v = vec3(1, 2, 4);
  Put(vec4((m * n)[u.x % 3], transpose(n)[1][2]));
  Put(vec4(known * v, (v * known).y));
  Put(vec4((known * transpose(known))[1], outerProduct(v, v.zy)[1].z));
  Put(vec4(mat2(m * 2)));
}

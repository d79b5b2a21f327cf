// Swizzles, partial writes and unused lanes.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

void Test(uvec4 u, vec4 f) {
  uvec4 v = u;
  v.zx = v.xy;
  v.yw += v.wz;
  v.wzyx.xz = u.yy;
  Put(v);
  Put(v.wzyx.yxwz.zzxy);
  Put(uvec4(v.z, u.xy, v.x).wzyx);
  Put(uvec4(uvec3(u.w, v.yx).zx, uvec2(7, v.w)));
  Put(uvec4(u.x, u.y, u.w, u.z));
  Put(uvec4(u.xy, v.zw));
  Flush();

  uvec4 pieces;
  pieces.w = u.x;
  pieces.xy = u.zw;
  pieces.z = pieces.x + pieces.w;
  pieces.x = 5;
  Put(pieces);
  pieces[u.x % 4] = 9;
  pieces.y = pieces[u.y % 4];
  Put(pieces);
  int known = 2;
  pieces[known] = pieces.wzyx[known];
  Put(pieces.zwxy[u.z % 4]);
  Flush();

  // One lane is read, but the loop carries each of the others into it.
  uvec4 ring = u;
  for (uint i = 0; i < u.w % 6; ++i) ring = ring.yzwx + uvec4(1, 2, 3, 4);
  Put(ring.x);
  uvec4 partly = u;
  if (u.x % 2 == 0) partly.xz = partly.yw; else partly.y = 1;
  Put(partly.x + partly.y);
  Put((u * u.yzwx + uvec4(1, 0, 2, 0)).z);
  Put((u / (u.wzyx | 1)).y);
  Flush();

  // Only some lanes of these constants are neutral.
  Put(u * uvec4(1, 1, 0, 1));
  Put(u + uvec4(0, 0, 0, 1));
  Put(u & uvec4(~0u, 0, ~0u, 1));
  Put(u >> uvec4(0, 1, 0, 31));
  Put(u / uvec4(1, 2, 4, 3));
  Put(u % uvec4(2, 2, 1, 6));
  Flush();

  bvec4 less = lessThan(u, u.yzwx);
  bvec4 fixed_choice = bvec4(true, false, false, true);
  Put(mix(u, v, less));
  Put(mix(u, v, not(less)).wzyx);
  Put(mix(u, v, fixed_choice));
  Put(mix(u, v, fixed_choice).y);
  Put(any(less.xy));
  Put(all(less.zw));
  Put(all(fixed_choice) || !any(fixed_choice));
  Put(u.xy == v.zw);
  Flush();

  // Ops that mix lanes need all of them, whichever is read.
  vec4 small = vec4(u % 16u) + 1;
  vec3 built = vec3(1);
  built.y = small.w;
  Put(dot(small.xyz, built));
  Put(cross(small.xyz, built).x + 1000);
  Put((small * small.y).z);
  Put(packUnorm4x8(vec4(less)));
  Put(unpackHalf2x16(packHalf2x16(small.zy)).y);
  Put(floatBitsToUint(small.wzyx).y);
}

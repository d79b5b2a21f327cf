// Switches, and ifs that can be folded or turned into selects.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

uint FallThrough(uint selector, uint x) {
  switch (selector) {
    case 4:
      x += 1;
    case 0:
    case 7:
      x *= 3;
    default:
      x ^= 0x40;
      if (x % 2 == 0) break;
    case 2:
      x -= 9;
      break;
    case 5:
      return x + 100;
    case 6:
      break;
    case 1:
      x <<= 2;
  }
  return x;
}

int Signed(int selector) {
  switch (selector) {
    case -1: return 10;
    case -2147483647 - 1: return 20;
    case 2147483647: return 30;
  }
  return 40;
}

bool Counted(inout uint calls, bool result) {
  ++calls;
  return result;
}

void Test(uvec4 u, vec4 f) {
  Put(FallThrough(u.x % 9, u.y));
  Put(Signed(int(u.z)));
  Flush();

  // With a known selector, what a case falls into must stay.
  Put(FallThrough(4, u.x));
  Put(FallThrough(7, u.y));
  Put(FallThrough(3, u.z));
  Put(FallThrough(2, u.w));
  Put(FallThrough(5, u.x));
  Put(FallThrough(6, u.y));
  Put(FallThrough(1, u.z));
  Put(Signed(-1));
  Flush();

  // `break` leaves the switch, and `continue` goes through it to the loop.
  uint total = 0;
  for (uint i = 0; i < 3 + u.w % 3; ++i) {
    switch (u.x >> 2 * i & 3) {
      case 0:
        continue;
      case 1:
        switch (u.y >> i & 1) {
          case 0:
            total += 7;
            continue;
          default:
            total += 11;
        }
      case 2:
        total *= 5;
        break;
    }
    total += i;
  }
  Put(total);
  switch (u.z) {
    default:
      if (u.w % 2 == 0) break;
      Put(1u);
  }
  Flush();

  // A branch with no else that is folded must not leave the old value behind.
  uint x = 1;
  bool yes = true;
  if (yes) x = 2;
  if (!yes) x = 3;
  Put(x);
  bool odd = u.x % 2 == 1;
  if (odd) {
    if (odd) x += u.y; else x = 0;
  } else {
    if (!odd) x -= u.z;
  }
  Put(x);
  Put(odd);
  Flush();

  // Only the guard makes these safe.
  uint quotient = 5;
  [[flatten]] if (u.y != 0) quotient = u.x / u.y;
  Put(quotient);
  Put(u.z < 4 ? u[u.z] : 0);
  uint table[3] = {u.x, u.y, u.z};
  [[flatten]] if (u.w < 3) table[u.w] = 0;
  Put(u.x < 3 ? table[u.x] : table[0] + table[1]);
  Flush();

  // A value computed in one arm is not available in the other, or afterwards.
  uint y;
  [[dont_flatten]] if (u.x > u.y) y = u.z * u.w; else y = u.z * u.w + 1;
  Put(y + u.z * u.w);
  uint calls = 0;
  Put((Counted(calls, odd) && Counted(calls, u.y > 9)) || Counted(calls, u.z > 9));
  Put(calls);
  bool p = u.x > 20, q = u.y > 20;
  Put(p ? true : q);
  Put(p ? q : false);
  Put(p ? false : true);
  Put(!p ? q : !q);
  Put(p ? (p ? u.x : u.y) : (q ? u.x : u.z));
  Put(p == q ? p ^^ q : p != yes);
}

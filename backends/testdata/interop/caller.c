#include "interop.h"

#define CHECK(ok) if (!(ok)) return __LINE__
#define HIGH(n) ((i64)(n) << 32)

static int twice(int x) { return 2 * x; }
static int busy(int x) { return apply(twice, x) / -682; }

// Returns the line of the first check that fails, or 0.
int run(void) {
  CHECK(narrow(-1, 200, -300, 60000, 1) == -1 + 400 - 900 + 240000 + 1);
  CHECK(narrow_result(0x1f0) == -16);
  CHECK(split(1, HIGH(2) + 3, 4, HIGH(5) + 6) == HIGH(24) + 43);
  CHECK(many(1, 2, 3, HIGH(4), 5, 6, -7, HIGH(8), -9) == HIGH(80) - 55);
  CHECK(floats(1, 2, 3, 4, 5, 6, 7, 8, 9, 10.5) == 390);
  CHECK(float_after_int(1, 2.5, 3) == 15);
  CHECK(int_after_float(1.5, 2, 3) == 14.5);
  CHECK(tiny((Tiny){{1, 2, 3}}, 4) == 30);
  Floats f = swap((Floats){1.5, 2.5});
  CHECK(f.x == 2.5 && f.y == 1.5);
  Mixed m = mixed(1, (Mixed){2.5, 7});
  CHECK(m.d == 3.5 && m.i == 6);
  Pair p = pair(1, 2, 3, 4, 5, (Pair){HIGH(1), HIGH(2)});
  CHECK(p.a == HIGH(2) + 3 && p.b == HIGH(1) + 12);
  static Large before = {{1, 2, 3, [20] = 4}, 5};
  Large after = large(10, before, 20);
  CHECK(after.v[0] == 11 && after.v[2] == 3 && after.v[20] == 24 && after.last == 6 && before.v[0] == 1);
  _Complex double z = conjugate(__builtin_complex(1.0, 2.0));
  CHECK(__real__ z == 1 && __imag__ z == -2);
  CHECK(variadic("idl", 1, 2.5, HIGH(3)) == 12);
  CHECK(variadic("dddddddddiiiiiil", 1., 0., 0., 0., 0., 0., 0., 1., 1., 0, 0, 0, 0, 1, 1, HIGH(1)) == 32768 + 256 + 128 + 7);
  CHECK(apply(twice, 1) == -682);
  CHECK(apply(busy, 3) == 0 && busy(5) == 5);
  CHECK(dispatch(1) == 2 && dispatch(2) == 14 && dispatch(4) == 99 && dispatch(6) == -4 && dispatch(7) == 99);
  CHECK(counters[0] == 2 && *second_counter == 2);
#ifdef __SIZEOF_INT128__
  __int128 top = (__int128)1 << 100;
  CHECK(wide(1, top, 2, 3, top + 1, 4) == 7 * top + 48);
  Lanes l = lanes((Lanes){1, 2, 3, 4}, 10, (Lanes){4, 3, 2, 1});
  CHECK(l[0] == 6 && l[1] == 17 && l[2] == 28 && l[3] == 39);
#endif
  return 0;
}

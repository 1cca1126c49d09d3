#include "interop.h"

int counters[4] = {1, 2, 3, 4};
int *const second_counter = &counters[1];

int narrow(signed char a, unsigned char b, short c, unsigned short d, _Bool e) { return a + 2 * b + 3 * c + 4 * d + e; }
signed char narrow_result(int x) { return x; }
i64 split(int a, i64 b, int c, i64 d) { return a + 2 * b + 3 * c + 4 * d; }

i64 many(int a, int b, int c, i64 d, int e, int f, signed char g, i64 h, short i) {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i;
}

double floats(float a, double b, float c, double d, double e, double f, double g, double h, float i, double j) {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j;
}

double float_after_int(int a, double b, float c) { return a + 2 * b + 3 * c; }
float int_after_float(float a, int b, float c) { return a + 2 * b + 3 * c; }
int tiny(Tiny t, int after) { return t.c[0] + 2 * t.c[1] + 3 * t.c[2] + 4 * after; }
Floats swap(Floats p) { return (Floats){p.y, p.x}; }
Mixed mixed(int a, Mixed m) { return (Mixed){m.d + a, m.i - a}; }
Pair pair(int a, int b, int c, int d, int e, Pair p) { return (Pair){p.b + a + b, p.a + c + d + e}; }

Large large(int a, Large l, int b) {
  l.v[0] += a;
  l.v[20] += b;
  l.last++;
  return l;
}

_Complex double conjugate(_Complex double z) { return ~z; }

double listed(const char *kinds, va_list list) {
  double sum = 0;
  for (; *kinds; kinds++)
    sum = 2 * sum + (*kinds == 'i' ? va_arg(list, int) : *kinds == 'l' ? (int)(va_arg(list, i64) >> 32) : va_arg(list, double));
  return sum;
}

double variadic(const char *kinds, ...) {
  va_list list, copy;
  va_start(list, kinds);
  va_copy(copy, list);
  double sum = listed(kinds, list) + listed(kinds, copy);
  va_end(copy);
  va_end(list);
  return sum / 2;
}

// Keeps many values alive across calls, in the registers that a callee saves.
int apply(int (*f)(int), int x) {
  int a = f(x), b = f(a), c = f(b), d = f(c), e = f(d), g = f(e), h = f(g), i = f(h), j = f(i), k = f(j);
  return a - b + c - d + e - g + h - i + j - k;
}

int dispatch(int x) {
  switch (x) {
  case 1: return ++counters[0];
  case 2: return counters[1] * 7;
  case 3: return counters[2] ^ 9;
  case 5: return counters[3] / counters[1];
  case 6: return -counters[3];
  }
  return 99;
}

#ifdef __SIZEOF_INT128__
__int128 wide(int a, __int128 b, int c, int d, __int128 e, int f) { return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f; }
Lanes lanes(Lanes a, int b, Lanes c) { return a * b - c; }
#endif

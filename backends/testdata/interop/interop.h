// Calls of every shape that the conventions treat differently. Each callee
// folds its arguments into one number, which the caller also knows.
#include <stdarg.h>

typedef long long i64;
typedef struct { char c[3]; } Tiny;
typedef struct { float x, y; } Floats;
typedef struct { double d; int i; } Mixed;
typedef struct { i64 a, b; } Pair;
typedef struct { int v[21]; char last; } Large;

int narrow(signed char a, unsigned char b, short c, unsigned short d, _Bool e);
signed char narrow_result(int x);
i64 split(int a, i64 b, int c, i64 d);
i64 many(int a, int b, int c, i64 d, int e, int f, signed char g, i64 h, short i);
double floats(float a, double b, float c, double d, double e, double f, double g, double h, float i, double j);
double float_after_int(int a, double b, float c);
float int_after_float(float a, int b, float c);
int tiny(Tiny t, int after);
Floats swap(Floats p);
Mixed mixed(int a, Mixed m);
Pair pair(int a, int b, int c, int d, int e, Pair p);
Large large(int a, Large l, int b);
_Complex double conjugate(_Complex double z);
double variadic(const char *kinds, ...);
double listed(const char *kinds, va_list list);
int apply(int (*f)(int), int x);
int dispatch(int x);
extern int counters[4];
extern int *const second_counter;

#ifdef __SIZEOF_INT128__
typedef int Lanes __attribute__((vector_size(16)));
__int128 wide(int a, __int128 b, int c, int d, __int128 e, int f);
Lanes lanes(Lanes a, int b, Lanes c);
#endif

// Loops over arrays, as in a numerical program.
#include <stdio.h>

#ifndef ROUNDS
#define ROUNDS 10
#endif
enum { N = 16, LIMIT = 3000 };
static unsigned a[N][N], b[N][N];
static char composite[LIMIT];

static int primes(void) {
  int count = 0;
  for (int i = 2; i < LIMIT; i++)
    if (!composite[i])
      for (int j = (count++, 2 * i); j < LIMIT; j += i)
        composite[j] = 1;
  return count;
}

static unsigned fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

int main(void) {
  unsigned sum = 1;
  for (int round = 0; round < ROUNDS; round++) {
    for (int i = 0; i < N * N; i++)
      a[i / N][i % N] = sum = sum * 1103515245 + 12345;
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        for (int k = 0; k < N; k++)
          b[i][j] += a[i][k] * (a[k][j] >> 7);
    sum ^= b[round % N][3] + primes() + fibonacci(14);
  }
  printf("%u\n", sum);
}

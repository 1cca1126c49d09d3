#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct triple { long a, b, c; };
struct pair { int a; double b; };
static _Thread_local int calls = 5;
static int started;

__attribute__((constructor)) static void start(void) { started = 7; }
__attribute__((destructor)) static void finish(void) { puts("destructor"); }
static void last(void) { printf("atexit %d\n", calls); }
static int ascending(const void *a, const void *b) { calls = 9; return *(const int *)a - *(const int *)b; }

static double total(int count, ...) {
  va_list list;
  double sum = 0;
  va_start(list, count);
  while (count--)
    sum += va_arg(list, int) * va_arg(list, double);
  sum += va_arg(list, struct triple).c;
  sum += strlen(va_arg(list, char *));
  va_end(list);
  return sum;
}

__attribute__((noinline)) static const char *named(int n) {
  switch (n) {
  case 0: return "zero";
  case 1: return "one";
  case 2: return "two";
  case 3: return "three";
  default: return "many";
  }
}

int main(int argc, char **argv) {
  int hidden = 2, other = 1;
  __asm__ volatile("" : "+r"(hidden), "+r"(other) : : "memory");
  printf("%s %s %g %d\n", named(hidden), named(other), strtod(" 1.5e2x", NULL), strcasecmp("aB", "Ab"));
  volatile long double third = 1;
  third /= 3;
  printf("%.17g\n", (double)(third - (double)third));
  assert(argc == 1 && argv[1] == NULL);
  atexit(last);
  int *v = malloc(4 * sizeof *v);
  v = realloc(v, 100 * sizeof *v);
  srand(11);
  for (int i = 0; i < 100; i++)
    v[i] = rand() % 1000;
  qsort(v, 100, sizeof *v, ascending);
  int key = v[40];
  printf("%d %d %d %d\n", started, v[0], v[99], *(int *)bsearch(&key, v, 100, sizeof *v, ascending));
  free(v);

  char text[64], *copy = strdup("Hello, World 42");
  strcat(strcpy(text, copy), "!");
  for (char *p = text; *p; p++)
    *p = isalpha(*p) ? toupper(*p) : isdigit(*p) ? '#' : *p;
  printf("%s %zu %d %s %s\n", text, strlen(text), strncmp(text, copy, 1), strstr(copy, "Wor"), strrchr(copy, 'o'));
  char *end;
  errno = 0;
  long n = strtol("  -0x1fz", &end, 0);
  printf("%ld %s %d %d %zu %zu\n", n, end, atoi(copy + 13), errno, strspn(copy, "Hel"), strcspn(copy, " "));
  for (char *word = strtok(copy, ", "); word; word = strtok(NULL, ", "))
    puts(word);
  free(copy);

  volatile double two = 2;
  printf("%g %g %g %g %d\n", sqrt(two), floor(two / 3), fabs(-two), fmod(7, two), abs(-started));
  printf("%g\n", total(2, 3, 0.5, 4, 0.25, (struct triple){1, 2, 3}, "four"));
  exit(calls);
}

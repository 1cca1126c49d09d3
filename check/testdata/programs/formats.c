#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

static void say(const char *format, ...) {
  va_list list, again;
  char text[12];
  va_start(list, format);
  va_copy(again, list);
  int length = vsnprintf(text, sizeof text, format, list);
  vfprintf(stdout, format, again);
  printf(" [%s] %d\n", text, length);
  va_end(again);
  va_end(list);
}

int main(void) {
  const char *whole[] = {"%d", "%5d", "%-5d|", "%+d", "% d", "%05d", "%.3d", "%8.3d", "%.0d", "%u", "%x", "%#X", "%#o", "%hhd", "%hu", "%#08x"};
  const int numbers[] = {0, 1, -1, 255, INT_MAX, INT_MIN};
  const char *real[] = {"%f", "%.0f", "%#.0f", "%e", "%.2E", "%g", "%#g", "%.10g", "%G", "%012.3f", "%-12.1e|", "%+g", "%a", "%.2a"};
  const double values[] = {0, -0.0, 1, 0.5, 2.5, 1e-5, 123456.789, 999998.5, 1e100, -1.0 / 3, INFINITY};
  for (unsigned f = 0; f < sizeof whole / sizeof *whole; f++)
    for (unsigned n = 0; n < sizeof numbers / sizeof *numbers; n++)
      say(whole[f], numbers[n]);
  for (unsigned f = 0; f < sizeof real / sizeof *real; f++)
    for (unsigned n = 0; n < sizeof values / sizeof *values; n++)
      say(real[f], values[n]);
  say("%lld %llu %zx %ld", LLONG_MIN, ULLONG_MAX, sizeof(int), -5L);
  say("%s|%5s|%-5s|%.2s|%*d|%.*f|%c%%", "a", "b", "c", "defg", -4, 7, 2, 0.125, 'x');
  puts("end");
  putchar('!');
  fputs("tail\n", stdout);
  fwrite("abc\n", 2, 2, stdout);
  return 3;
}

// It looks at addresses, and does the same wherever its objects lie.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static void move(char *to, const char *from, int n) {
  if ((uintptr_t)to < (uintptr_t)from)
    for (int i = 0; i < n; i++) to[i] = from[i];
  else
    while (n--) to[n] = from[n];
}

int main(void) {
  char text[] = "aligned", *block = malloc(100);
  char *inside = (char *)(((uintptr_t)block + 63) & ~(uintptr_t)63);
  move(inside, text, sizeof text);
  puts(inside);
  free(block);
}

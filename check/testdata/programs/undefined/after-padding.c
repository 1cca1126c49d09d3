#include <stdio.h>
struct loose { int unset; char set; unsigned flag : 1, other : 3; };
static int get(struct loose l) { return l.set + l.flag; }
int main(void) {
  struct loose l;
  l.set = 1, l.flag = 1;
  int total = get(l);
  if (l.other > 2) // uninitialised
    puts("large");
  return total;
}

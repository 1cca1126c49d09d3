#include <stdlib.h>
int main(void) {
  int *p = calloc(1, sizeof *p);
  free(p);
  return *p; // no longer exists
}

#include <stdio.h>
int main(void) {
  int *p;
  {
    int inner = 5;
    p = &inner;
  }
  int n = *p; // outside its lifetime
  printf("%d\n", n);
}

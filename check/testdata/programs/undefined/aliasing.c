#include <stdio.h>
int overwrite(int *i, float *f) {
  *i = 1;
  *f = 0;
  return *i; // !tbaa
}
int main(void) {
  int x;
  printf("%d\n", overwrite(&x, (float *)&x));
}

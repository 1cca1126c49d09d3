#include <stdio.h>
int main(void) {
  int product = 1;
  for (int i = 1; i < 20; i++)
    product *= i; // signed integer overflow
  int copy = product / 2;
  printf("%d\n", copy);
}

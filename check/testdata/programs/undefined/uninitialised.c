#include <stdio.h>
int main(int argc, char **argv) {
  int sum;
  for (int i = 0; i < argc; i++)
    sum += i; // uninitialised
  printf("%d\n", sum);
}

#include <stdio.h>
int main(int argc, char **argv) {
  unsigned mask = 1u << (31 + argc); // shift
  puts(mask ? "some" : "none");
}

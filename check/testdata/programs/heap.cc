// Objects that all stay alive, and a vector that grows.
#include <cstdio>
#include <map>
#include <vector>

#ifndef ROUNDS
#define ROUNDS 10
#endif

int main() {
  std::map<unsigned, unsigned> seen;
  std::vector<unsigned> all;
  unsigned n = 1;
  for (int i = 0; i < 20 * ROUNDS; i++) {
    all.push_back(n = n * 1103515245 + 12345);
    seen[n >> 8] += all[i / 2];
  }
  std::printf("%zu %u\n", seen.size(), seen.begin()->second);
}

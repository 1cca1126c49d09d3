#include <algorithm>
#include <cstdio>
#include <functional>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <string>
#include <unordered_map>
#include <vector>

int main() {
  std::vector<int> v(200);
  std::iota(v.begin(), v.end(), 0);
  std::transform(v.begin(), v.end(), v.begin(), [](int n) { return n * 7919 % 211; });
  std::map<int, std::string> names;
  std::unordered_map<std::string, int> counts;
  for (int n : v) {
    names[n % 37] += std::to_string(n);
    counts[std::to_string(n % 50)]++;
  }
  for (int n = 0; n < 37; n += 3)
    names.erase(n);
  for (auto &[key, name] : names)
    std::cout << key << ": " << name << '\n';
  std::sort(v.begin(), v.end(), std::greater<>());
  std::list<int> l(v.begin(), v.begin() + 5);
  l.pop_front();
  auto shared = std::make_shared<std::string>("a string that is too long to lie within its object");
  std::function<size_t()> size = [shared] { return shared->substr(2).size(); };
  std::cout << l.front() << ' ' << counts["7"] << ' ' << size() << ' ' << 1.5 << ' ' << true << std::endl;
  try {
    return v.at(500);
  } catch (const std::out_of_range &) {
    std::puts("out of range");
  }
}

#include <iomanip>
#include <iostream>
#include <list>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <typeinfo>
#include <variant>

struct Base { virtual ~Base() = default; int base = 1; };
struct Left : virtual Base { int left = 2; };
struct Right : virtual Base { int right = 3; };
struct Diamond : Left, Right {};
struct alignas(64) Wide { char c = 'w'; };
struct Empty {};

__attribute__((noinline)) std::optional<int> half(int n, Empty) { return n % 2 ? std::nullopt : std::optional(n / 2); }

int main() {
  std::ios::sync_with_stdio(false);
  std::cout << std::hex << std::showbase << 255 << std::dec << std::setw(6) << std::setfill('.') << -12 << std::left << std::setw(5) << "ab" << '|'
            << std::fixed << std::setprecision(2) << 3.14159 << ' ' << std::boolalpha << (1 < 2) << ' ' << 7ULL << 2.5f << std::endl;
  std::ostringstream text;
  text << "n=" << 42;
  std::cout << text.str() + "!" << std::stoi("17") << half(3, {}).value_or(-1) << *half(8, {}) << '\n';

  std::multiset<unsigned> set;
  for (unsigned i = 0, n = 1; i < 300; i++, n = n * 75 % 257)
    if (auto at = set.lower_bound(n); i % 3 == 2 && at != set.end())
      set.erase(at);
    else
      set.insert(n % 100);
  auto copy = set;
  copy.erase(copy.begin(), copy.lower_bound(90));
  for (auto at = copy.rbegin(); at != copy.rend(); ++at)
    std::cout << *at << ' ';

  std::list<int> list{5, 3, 9, 1, 7}, other;
  list.sort(), list.reverse(), list.swap(other);
  for (int n : other)
    std::cout << n << list.size();

  Diamond d;
  Base *b = &d;
  Left only;
  std::cout << dynamic_cast<Right *>(b)->right << !dynamic_cast<Right *>(static_cast<Base *>(&only)) << typeid(*b).name() << typeid(int).name();
  auto *w = new Wide;
  std::variant<int, std::string> v = "text";
  try {
    std::cout << w->c << std::get<int>(v);
  } catch (const std::exception &e) {
    std::cerr << e.what();
  }
  delete w;
}

#include <cstdio>
#include <stdexcept>

struct Noisy {
  const char *name;
  Noisy(const char *n) : name(n) { std::printf("+%s ", name); }
  ~Noisy() { std::printf("-%s ", name); }
};
struct Left { int left = 1; virtual ~Left() {} };
struct Right { int right = 2; virtual int which() const { return 0; } virtual ~Right() {} };
struct Both : Left, Right { Noisy n{"both"}; int which() const override { return 5; } };
struct Mine : std::exception { const char *what() const noexcept override { return "mine"; } };

Noisy global("global");
thread_local Noisy local("thread");

__attribute__((noinline)) void raise(int kind) {
  static Noisy once("once");
  Noisy frame("frame");
  switch (kind) {
  case 0: throw 7;
  case 1: throw Both();
  case 2: throw "text";
  case 3: throw Mine();
  case 4: throw std::runtime_error("late");
  case 5: throw std::out_of_range("far");
  case 6: throw 2.5;
  }
}

int main() {
  std::puts(local.name);
  for (int kind = 0; kind < 8; kind++) {
    try {
      try {
        raise(kind);
      } catch (int n) {
        std::printf("int %d ", n);
        throw;
      }
    } catch (const Right &r) {
      std::printf("right %d %d ", r.right, r.which());
    } catch (const char *text) {
      std::printf("%s ", text);
    } catch (const std::logic_error &e) {
      std::printf("logic %s ", e.what());
    } catch (const std::exception &e) {
      std::printf("%s ", e.what());
    } catch (...) {
      std::printf("other ");
    }
    std::puts("");
  }
  Left *l = new Both;
  std::printf("%d %d ", dynamic_cast<Right *>(l)->which(), dynamic_cast<Mine *>(l) == nullptr);
  delete l;
  delete[] new Both[2];
}

// What common uses of fmt instantiate.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

std::string line(int n, const char *name, double x) { return fmt::format("{:>8} {} {:.3f}", n, name, x); }
char *hex(char *out, unsigned long n) { return fmt::format_to(out, "{:#x}", n); }

// What the interpreter has in place of the compiled part of the GNU C++ library.
// The templates are that library's own, from its headers. The rest only has to
// keep to the layouts in those headers. Whatever is missing here is not modelled.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iomanip>
#include <list>
#include <map>
#include <memory>
#include <new>
#include <sstream>
#include <stdexcept>
#include <string>
#include <typeinfo>
#include <unordered_map>

extern "C" { char __libc_single_threaded = 1; }

// Types at run time.

namespace __cxxabiv1 {
// A search for the subobjects of one type, and if it is given, at one address.
struct Search {
  const __class_type_info *type;
  const char *only = nullptr, *found = nullptr;
  // If there is one, a subobject counts only if this finds a public base in it.
  const Search *having = nullptr;
  bool ambiguous = false, visible = false;
  bool in(const __class_type_info *whole, const char *at);
};

struct __class_type_info : std::type_info {
  ~__class_type_info();
  virtual void bases(Search &, const char *, bool) const {}
  void visit(Search &s, const char *at, bool visible) const {
    if (this != s.type)
      return bases(s, at, visible);
    if (s.only && s.only != at || s.having && !Search(*s.having).in(this, at))
      return;
    s.ambiguous |= s.found && s.found != at;
    s.visible |= visible || s.having;
    s.found = at;
  }
};

bool Search::in(const __class_type_info *whole, const char *at) {
  whole->visit(*this, at, true);
  return visible && !ambiguous;
}

struct __si_class_type_info : __class_type_info {
  const __class_type_info *base;
  ~__si_class_type_info();
  void bases(Search &s, const char *at, bool visible) const override { base->visit(s, at, visible); }
};

struct __vmi_class_type_info : __class_type_info {
  unsigned flags, count;
  struct { const __class_type_info *type; long place; } list[];
  ~__vmi_class_type_info();
  void bases(Search &s, const char *at, bool visible) const override {
    enum { isVirtual = 1, isPublic = 2 };
    for (unsigned i = 0; i < count; i++) {
      long offset = list[i].place >> 8;
      if (list[i].place & isVirtual)
        offset = *(const long *)(*(const char *const *)at + offset);
      list[i].type->visit(s, at + offset, visible && list[i].place & isPublic);
    }
  }
};

// Defining this one makes the compiler emit the type_info of int and its like.
struct __fundamental_type_info : std::type_info { ~__fundamental_type_info(); };
__fundamental_type_info::~__fundamental_type_info() {}
__class_type_info::~__class_type_info() {}
__si_class_type_info::~__si_class_type_info() {}
__vmi_class_type_info::~__vmi_class_type_info() {}

extern "C" const void *__dynamic_cast(const char *p, const __class_type_info *from, const __class_type_info *to, long) {
  const long *table = *(const long *const *)p;
  const char *at = p + table[-2];
  auto *whole = ((const __class_type_info *const *)table)[-1];
  Search source{from, p}, down{to}, across{to};
  down.having = &source;
  if (down.in(whole, at))
    return down.found;
  return source.in(whole, at) && across.in(whole, at) ? across.found : nullptr;
}

extern "C" void __cxa_bad_cast() { throw std::bad_cast(); }
extern "C" void __cxa_bad_typeid() { throw std::bad_typeid(); }
extern "C" void __cxa_throw_bad_array_new_length() { throw std::bad_array_new_length(); }
} // namespace __cxxabiv1

namespace std {
type_info::~type_info() {}
bool uncaught_exception() noexcept { return false; } // It only decides whether a stream is flushed.

// Exceptions.

#define NAMED(T, text) \
  T::~T() noexcept {}  \
  const char *T::what() const noexcept { return text; }
NAMED(exception, "std::exception")
NAMED(bad_alloc, "std::bad_alloc")
NAMED(bad_array_new_length, "std::bad_array_new_length")
NAMED(bad_cast, "std::bad_cast")
NAMED(bad_typeid, "std::bad_typeid")
NAMED(bad_function_call, "bad_function_call")
NAMED(bad_weak_ptr, "bad_weak_ptr")
NAMED(logic_error, _M_msg._M_p)
NAMED(runtime_error, _M_msg._M_p)

__cow_string::__cow_string(const char *text, size_t size) : _M_p(strndup(text, size)) {}
__cow_string::~__cow_string() { free(const_cast<char *>(_M_p)); }

#define FAMILY(T)                                              \
  T::T(const char *text) : _M_msg(text, strlen(text)) {}       \
  T::T(const string &text) : T(text.c_str()) {}                \
  T::T(const T &other) noexcept : T(other._M_msg._M_p) {}      \
  T::T(T &&other) noexcept : T(other._M_msg._M_p) {}           \
  void __throw_##T(const char *text) { throw T(text); }
FAMILY(logic_error)
FAMILY(runtime_error)

#define MEMBER(T, family)                    \
  T::T(const char *text) : family(text) {}   \
  T::T(const string &text) : family(text) {} \
  T::~T() noexcept {}                        \
  void __throw_##T(const char *text) { throw T(text); }
MEMBER(domain_error, logic_error)
MEMBER(invalid_argument, logic_error)
MEMBER(length_error, logic_error)
MEMBER(out_of_range, logic_error)
MEMBER(range_error, runtime_error)
MEMBER(overflow_error, runtime_error)
MEMBER(underflow_error, runtime_error)

void __throw_bad_alloc() { throw bad_alloc(); }
void __throw_bad_array_new_length() { throw bad_array_new_length(); }
void __throw_bad_cast() { throw bad_cast(); }
void __throw_bad_function_call() { throw bad_function_call(); }
void __throw_out_of_range_fmt(const char *format, ...) {
  char text[512];
  __builtin_va_list list;
  __builtin_va_start(list, format);
  vsnprintf(text, sizeof text, format, list);
  __builtin_va_end(list);
  throw out_of_range(text);
}

// Ordered containers. A tree is a treap here: each node's colour is its
// priority, and is never red, which marks the header.

using Node = _Rb_tree_node_base;
static Node *&child(Node *n, bool right) { return right ? n->_M_right : n->_M_left; }
static bool isHeader(const Node *n) { return n->_M_color == _S_red; }
static unsigned priority(const Node *n) { return n ? unsigned(n->_M_color) : 0; }
static Node *&linkTo(Node *n) { return isHeader(n->_M_parent) ? n->_M_parent->_M_parent : child(n->_M_parent, n->_M_parent->_M_right == n); }

static Node *neighbour(Node *n, bool right) {
  if (isHeader(n))
    return n->_M_right;
  if (Node *next = child(n, right)) {
    while (child(next, !right))
      next = child(next, !right);
    return next;
  }
  while (!isHeader(n->_M_parent) && child(n->_M_parent, right) == n)
    n = n->_M_parent;
  return n->_M_parent;
}

static void raise(Node *n) {
  Node *above = n->_M_parent;
  bool right = above->_M_right == n;
  linkTo(above) = n;
  n->_M_parent = above->_M_parent;
  if ((child(above, right) = child(n, !right)))
    child(above, right)->_M_parent = above;
  child(n, !right) = above;
  above->_M_parent = n;
}

Node *_Rb_tree_increment(Node *n) throw() { return neighbour(n, true); }
Node *_Rb_tree_decrement(Node *n) throw() { return neighbour(n, false); }
const Node *_Rb_tree_increment(const Node *n) throw() { return neighbour(const_cast<Node *>(n), true); }
const Node *_Rb_tree_decrement(const Node *n) throw() { return neighbour(const_cast<Node *>(n), false); }

void _Rb_tree_insert_and_rebalance(bool left, Node *n, Node *parent, Node &header) throw() {
  static unsigned long state;
  state = state * 6364136223846793005 + 1442695040888963407;
  *n = {_Rb_tree_color(state >> 33 | 1), parent, nullptr, nullptr};
  if (parent == &header)
    header._M_parent = header._M_left = header._M_right = n;
  else if (child(parent, !left) = n; child(&header, !left) == parent)
    child(&header, !left) = n;
  while (!isHeader(n->_M_parent) && priority(n) > priority(n->_M_parent))
    raise(n);
}

Node *_Rb_tree_rebalance_for_erase(Node *n, Node &header) throw() {
  for (bool right : {false, true})
    if (child(&header, right) == n)
      child(&header, right) = neighbour(n, !right);
  while (n->_M_left || n->_M_right)
    raise(child(n, priority(n->_M_right) > priority(n->_M_left)));
  linkTo(n) = nullptr;
  return n;
}

// Lists and hash tables.

size_t _Hash_bytes(const void *p, size_t size, size_t seed) {
  for (size_t i = 0; i < size; i++)
    seed = (seed ^ static_cast<const unsigned char *>(p)[i]) * 1099511628211;
  return seed;
}

namespace __detail {
size_t _Prime_rehash_policy::_M_next_bkt(size_t least) const {
  _M_next_resize = least ? (least | 1) * _M_max_load_factor : 0;
  return least | 1;
}

pair<bool, size_t> _Prime_rehash_policy::_M_need_rehash(size_t buckets, size_t count, size_t more) const {
  if (count + more <= _M_next_resize)
    return {false, 0};
  return {true, _M_next_bkt(max<size_t>({13, 2 * buckets, size_t((count + more) / _M_max_load_factor) + 1}))};
}

static void join(_List_node_base *a, _List_node_base *b) { a->_M_next = b, b->_M_prev = a; }
void _List_node_base::_M_hook(_List_node_base *next) noexcept { join(next->_M_prev, this), join(this, next); }
void _List_node_base::_M_unhook() noexcept { join(_M_prev, _M_next); }

void _List_node_base::_M_transfer(_List_node_base *first, _List_node_base *end) noexcept {
  if (this == end)
    return;
  auto *last = end->_M_prev;
  join(first->_M_prev, end), join(_M_prev, first), join(last, this);
}

void _List_node_base::_M_reverse() noexcept {
  auto *n = this;
  do
    std::swap(n->_M_next, n->_M_prev);
  while ((n = n->_M_prev) != this);
}

void _List_node_base::swap(_List_node_base &a, _List_node_base &b) noexcept {
  _List_node_base mark;
  mark._M_hook(&a), a._M_unhook();
  a._M_hook(&b), b._M_unhook();
  b._M_hook(&mark), mark._M_unhook();
}
} // namespace __detail

// Strings, and streams for output, in the one locale that there is.

static const locale::facet *facets[8];
alignas(locale::_Impl) static char classicLocale[sizeof(locale::_Impl)];

size_t locale::id::_M_id() const throw() {
  static size_t known;
  return (_M_index ? _M_index : _M_index = min(++known, size(facets))) - 1;
}
locale::locale() throw() : _M_impl(reinterpret_cast<_Impl *>(classicLocale)) {}
locale::locale(const locale &other) throw() : _M_impl(other._M_impl) {}
locale::~locale() throw() {}
const locale &locale::operator=(const locale &) throw() { return *this; }
locale::facet::~facet() {}

locale::id ctype<char>::id;
ctype<char>::ctype(const mask *, bool, size_t) : facet(1), _M_widen_ok(0), _M_narrow_ok(0) {}
ctype<char>::~ctype() {}
void ctype<char>::_M_widen_init() const {}

ios_base::ios_base() throw() : _M_exception(), _M_streambuf_state() {}
ios_base::~ios_base() {}
void ios_base::_M_init() throw() { _M_precision = 6, _M_width = 0, _M_flags = skipws | dec; }
bool ios_base::sync_with_stdio(bool) { return true; }

template class allocator<char>;
template class basic_string<char>;
template string operator+(const string &, const string &);
template string operator+(const char *, const string &);
template string operator+(char, const string &);
template class basic_streambuf<char>;
template class basic_ios<char>;
template class basic_ostream<char>;
template class basic_stringbuf<char>;
template class basic_ostringstream<char>;
template ostream &endl(ostream &);
template ostream &flush(ostream &);
template ostream &operator<<(ostream &, char);
template ostream &operator<<(ostream &, unsigned char);
template ostream &operator<<(ostream &, signed char);
template ostream &operator<<(ostream &, const char *);
template ostream &operator<<(ostream &, const string &);
template ostream &__ostream_insert(ostream &, const char *, streamsize);
template ostream &ostream::_M_insert(bool);
template ostream &ostream::_M_insert(long);
template ostream &ostream::_M_insert(unsigned long);
template ostream &ostream::_M_insert(long long);
template ostream &ostream::_M_insert(unsigned long long);
template ostream &ostream::_M_insert(double);
template ostream &operator<<(ostream &, _Setfill<char>);
template ostream &operator<<(ostream &, _Setprecision);
template ostream &operator<<(ostream &, _Setw);
template locale::id num_get<char>::id;
template bool has_facet<ctype<char>>(const locale &);
template bool has_facet<num_put<char>>(const locale &);
template bool has_facet<num_get<char>>(const locale &);
template const ctype<char> &use_facet<ctype<char>>(const locale &);
template const num_put<char> &use_facet<num_put<char>>(const locale &);
template class num_put<char>;

namespace {
struct Numbers : num_put<char> {
  template <class... T> static iter_type write(iter_type out, ios_base &io, char fill, const string &format, T... values) {
    string text(snprintf(nullptr, 0, format.c_str(), values...), 0);
    snprintf(text.data(), text.size() + 1, format.c_str(), values...);
    size_t width = max<streamsize>(io.width(0), text.size()), at = 0;
    if (auto side = io.flags() & ios::adjustfield; side == ios::left)
      at = text.size();
    else if (side == ios::internal)
      at = text[0] == '-' || text[0] == '+' ? 1 : text[0] == '0' && (text[1] | ' ') == 'x' ? 2 : 0;
    for (char c : text.insert(at, width - text.size(), fill))
      *out++ = c;
    return out;
  }
  static string start(ios_base &io, ios::fmtflags alternate) { return string("%") + (io.flags() & ios::showpos ? "+" : "") + (io.flags() & alternate ? "#" : ""); }
  static char cased(ios_base &io, char verb) { return io.flags() & ios::uppercase ? verb & ~' ' : verb; }
  static iter_type integer(iter_type out, ios_base &io, char fill, char decimal, unsigned long long n) {
    auto base = io.flags() & ios::basefield;
    return write(out, io, fill, start(io, ios::showbase) + "ll" + (base == ios::hex ? cased(io, 'x') : base == ios::oct ? 'o' : decimal), n);
  }

  iter_type do_put(iter_type out, ios_base &io, char fill, long n) const override { return integer(out, io, fill, 'd', n); }
  iter_type do_put(iter_type out, ios_base &io, char fill, long long n) const override { return integer(out, io, fill, 'd', n); }
  iter_type do_put(iter_type out, ios_base &io, char fill, unsigned long n) const override { return integer(out, io, fill, 'u', n); }
  iter_type do_put(iter_type out, ios_base &io, char fill, unsigned long long n) const override { return integer(out, io, fill, 'u', n); }
  iter_type do_put(iter_type out, ios_base &io, char fill, bool b) const override {
    return io.flags() & ios::boolalpha ? write(out, io, fill, "%s", b ? "true" : "false") : integer(out, io, fill, 'd', b);
  }
  iter_type do_put(iter_type out, ios_base &io, char fill, double x) const override {
    auto style = io.flags() & ios::floatfield;
    char verb = style == ios::fixed ? 'f' : cased(io, style == ios::scientific ? 'e' : style == ios::floatfield ? 'a' : 'g');
    return write(out, io, fill, start(io, ios::showpoint) + ".*" + verb, style == ios::floatfield ? -1 : int(io.precision()), x);
  }
};

struct Console : streambuf {
  FILE *file;
  Console(FILE *file) : file(file) {}
  int overflow(int c) override { return fputc(c, file); }
  streamsize xsputn(const char *text, streamsize size) override { return fwrite(text, 1, size, file); }
};
} // namespace

alignas(ostream) char out[sizeof(ostream)] asm("_ZSt4cout");
alignas(ostream) char err[sizeof(ostream)] asm("_ZSt4cerr");

static void start() {
  auto *all = reinterpret_cast<locale::_Impl *>(classicLocale);
  all->_M_facets = facets, all->_M_facets_size = size(facets);
  facets[ctype<char>::id._M_id()] = new ctype<char>;
  facets[num_put<char>::id._M_id()] = new Numbers;
  new (out) ostream(new Console(stdout));
  new (err) ostream(new Console(stderr));
}
[[gnu::used, gnu::section(".init_array")]] static void (*starter)() = start;
} // namespace std

// The macros of uthash, each in a function of its own.
#include <utarray.h>
#include <uthash.h>
#include <utlist.h>
#include <utringbuffer.h>
#include <utstack.h>
#include <utstring.h>

typedef struct item { int id; char name[12]; UT_hash_handle hh; } item;
typedef struct node { int key; struct node *prev, *next; } node;

static int by_id(item *a, item *b) { return (a->id > b->id) - (a->id < b->id); }
static int by_key(node *a, node *b) { return (a->key > b->key) - (a->key < b->key); }

item *hash_find_int(item *h, int id) { item *r; HASH_FIND_INT(h, &id, r); return r; }
item *hash_find_str(item *h, const char *s) { item *r; HASH_FIND_STR(h, s, r); return r; }
item *hash_add_int(item *h, item *x) { HASH_ADD_INT(h, id, x); return h; }
item *hash_add_str(item *h, item *x) { HASH_ADD_STR(h, name, x); return h; }
item *hash_add_in_order(item *h, item *x) { HASH_ADD_INORDER(hh, h, id, sizeof(int), x, by_id); return h; }
item *hash_replace(item *h, item *x, item **old) { HASH_REPLACE_INT(h, id, x, *old); return h; }
item *hash_delete(item *h, item *x) { HASH_DEL(h, x); return h; }
item *hash_sort(item *h) { HASH_SORT(h, by_id); return h; }
item *hash_clear(item *h) { HASH_CLEAR(hh, h); return h; }
size_t hash_overhead(item *h) { return HASH_OVERHEAD(hh, h); }
void hash_each(item *h, int (*f)(item *)) { item *x, *t; HASH_ITER(hh, h, x, t) if (f(x) == 7) break; }

#define HASH(F) unsigned hash_##F(const char *k, unsigned n) { unsigned h; HASH_##F(k, n, h); return h; }
HASH(BER) HASH(SAX) HASH(FNV) HASH(OAT) HASH(JEN) HASH(SFH)

#define LIST(L) \
  node *L##_append(node *h, node *x) { L##_APPEND(h, x); return h; } \
  node *L##_delete(node *h, node *x) { L##_DELETE(h, x); return h; } \
  node *L##_sort(node *h) { L##_SORT(h, by_key); return h; } \
  node *L##_insert(node *h, node *x) { L##_INSERT_INORDER(h, x, by_key); return h; } \
  node *L##_replace(node *h, node *a, node *b) { L##_REPLACE_ELEM(h, a, b); return h; } \
  node *L##_search(node *h, int k) { node *r; L##_SEARCH_SCALAR(h, r, key, k); return r; } \
  int L##_count(node *h) { node *x; int n; L##_COUNT(h, x, n); return n; }
LIST(LL) LIST(DL) LIST(CDL)

void array_push(UT_array *a, void *x) { utarray_push_back(a, x); }
void array_pop(UT_array *a) { utarray_pop_back(a); }
void array_insert(UT_array *a, void *x, unsigned i) { utarray_insert(a, x, i); }
void array_erase(UT_array *a, unsigned i, unsigned n) { utarray_erase(a, i, n); }
void array_resize(UT_array *a, unsigned n) { utarray_resize(a, n); }
void array_concat(UT_array *a, UT_array *b) { utarray_concat(a, b); }
void array_free(UT_array *a) { utarray_free(a); }
void *array_next(UT_array *a, void *x) { return utarray_next(a, x); }
void ring_push(UT_ringbuffer *r, void *x) { utringbuffer_push_back(r, x); }
void *ring_at(UT_ringbuffer *r, unsigned i) { return utringbuffer_eltptr(r, i); }
void ring_clear(UT_ringbuffer *r) { utringbuffer_clear(r); }
int stack_count(node *h) { node *x; int n; STACK_COUNT(h, x, n); return n; }
void string_append(UT_string *s, const char *b, size_t n) { utstring_bincpy(s, b, n); }
void string_concat(UT_string *s, UT_string *t) { utstring_concat(s, t); }
long string_find(UT_string *s, long at, const char *k, size_t n) { return utstring_find(s, at, k, n); }
long string_find_last(UT_string *s, long at, const char *k, size_t n) { return utstring_findR(s, at, k, n); }

// Many more objects than there are origins, of which few are live at once.
#include <stdio.h>
#include <stdlib.h>

struct tree { struct tree *left, *right; int key; };

static struct tree *grow(int depth, int *next) {
  if (!depth)
    return NULL;
  struct tree *t = malloc(sizeof *t);
  t->left = grow(depth - 1, next);
  t->key = ++*next;
  t->right = grow(depth - 1, next);
  return t;
}

static unsigned fell(struct tree *restrict t) {
  if (!t)
    return 1;
  unsigned sum = fell(t->left) * 31 + t->key + fell(t->right);
  free(t);
  return sum;
}

#ifndef ROUNDS
#define ROUNDS 100
#endif

int main(void) {
  int next = 0;
  unsigned sum = 0;
  struct tree *kept = grow(6, &next);
  for (int i = 0; i < ROUNDS; i++)
    sum = sum * 3 + fell(grow(9, &next));
  printf("%u %u\n", sum, fell(kept));
}

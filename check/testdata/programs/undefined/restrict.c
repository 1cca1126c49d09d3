void add(int *restrict to, int *restrict from) {
  *to += 1;
  *to += *from; // noalias
}
int main(void) {
  int x = 1;
  add(&x, &x);
  return x;
}

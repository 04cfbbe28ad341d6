struct box {
  box() {}
  explicit box(int n) : size(n) {}
  ~box() { size = 0; }
  int size = 0;
};

template <class T>
T twice(T n) {
  return n + n;
}

static void note(int) {}

int pick(int n) {
  note(n);
  const int table[] = {
    1, 2,
    n,
  };
  if (n > 9) return 0;  // LCOV_EXCL_LINE
  if (n > 8) return 1;  // LCOV_EXCL_BR_LINE

#define ZERO 0
  return table[n] + ZERO;
}

int main() {
  box a, b(1);
  return pick(twice(0)) + (int)twice(0.0) - b.size;
}

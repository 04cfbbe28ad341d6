#include "shapes.hpp"
#include "util.h"

template <int N>
struct Bucket {
  int items[N] = {};
  int used = 0;
  bool push(int value) {
    if (used == N || value < 0) return false;
    items[used++] = MAX(value, 2);
    return true;
  }
};

template <class T>
int width(T value) {
  if constexpr (sizeof(T) == 1) {
    return 1;
  } else {
    return value > 0 ? 4 : -4;
  }
}

int run_templates(int n) {
  Bucket<2> small;
  Bucket<16> big;
  int accepted = 0;
  auto offer = [&](auto& bucket, int value) {
    if (bucket.push(value)) accepted++;
  };
  auto never_run = [](int value) { return value + 1; };
  for (int i = 0; i < n; i++) {
    offer(small, i);
    offer(big, i);
  }
  if (n > 1000) accepted = never_run(n);
  accepted += larger(n, 5) + (int)larger(1.5, 0.5);
  return accepted + width('c') + width(n) + shared_inline(n) + half_used_inline(n);
}

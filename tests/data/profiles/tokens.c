/* Has what a profile can hold: long and short functions, && and ||, indirect calls and copies of many sizes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int twice(int x) { return 2 * x; }
static int square(int x) { return x * x; }
int negate(int x) { return -x; }
int never_called(int x) { return x > 3 ? x : 0; }
int (*volatile steps[])(int) = {twice, square, negate, abs};

__attribute__((noinline)) int kind_of(int c) {
  if (c >= '0' && c <= '9') return 1;
  if ((c >= 'a' && c <= 'z') || c == '_') return 2;
  switch (c) {
    case ' ': return 3;
    case '(':
    case ')': return 4;
    default: break;
  }
  for (int bit = 0; bit < 8; ++bit) {
    if (c == 1 << bit) return 5;
  }
  return 0;
}

__attribute__((noinline)) int checksum(const char* text, size_t size) {
  char copy[64];
  int sum = 0;
  memcpy(copy, text, size);
  for (size_t i = 0; i < size; ++i) {
    if (kind_of(copy[i]) == 0 || copy[i] == 'q') continue;
    if (sum > 100000) break;
    while (sum % 7 == 6) ++sum;
    sum += copy[i] < 'a' ? 1 : 2;
  }
  return sum;
}

int main(int argc, char** argv) {
  static const char text[] = "let x_1 = (quick + 42) * @fox; and more besides";
  const int rounds = argc > 1 ? atoi(argv[1]) : 1;
  long total = 0;
  for (int i = 0; i < rounds; ++i) {
    total += steps[i % 11 < 7 ? 0 : i % 11 < 9 ? 1 : i % 11 < 10 ? 2 : i % 2 + 2](i % 100);
    total += checksum(text, i % 7 < 4 ? 8 : i % 7 < 6 ? 3 : 40);
  }
  printf("%ld\n", total);
  return 0;
}

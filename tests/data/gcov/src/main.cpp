// Driver. Each command-line argument adds three rounds.
#include "shapes.hpp"
#include "util.h"

extern "C" {
int one_line_loops(int), with_goto(int), with_switch(int), with_macros(int);
int conditions(int, int, int), recursion(int), same_line(int), excluded(int);
int with_setjmp(int), with_retry(void), mixed(int), irreducible(int, unsigned);
void finish(int);
}

volatile int sink;

int main(int argc, char**) {
  const int rounds = 2 + 3 * argc;
  for (int i = 0; i < rounds; i++) {
    sink = one_line_loops(i + 2) + with_goto(i) + with_switch(i);
    sink = conditions(i & 1, i & 2, i == 4) + with_macros(i * 2);
    sink = recursion(i) + with_setjmp(i) + use_objects(i) + mixed(i);
    sink = irreducible(40, i) + with_retry();
    try {
      sink = use_exceptions(i);
    } catch (...) {
      sink = same_line(i);
    }
  }
  sink = sum_to(3) + sum_to('\2') + int(Box<long>(9).get()) + Box<int>(1).get();
  sink = sign(0) + clamp(argc, 0, 1) + excluded(argc);
  if (argc > 1) sink = with_switch(99);
  finish(0);
  return 1;
}

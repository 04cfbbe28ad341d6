#include "shapes.hpp"

#include "util.h"

struct Square : Shape {
  int side;
  explicit Square(int s) : side(s) {}
  int area() const override { return side * side; }
};

namespace {
struct Strip : Shape {
  int length;
  explicit Strip(int l) : length(l > 0 ? l : 1) {}
  ~Strip() { length = 0; }
  int area() const override { return length; }
};
}  // namespace

int run_shapes(int n) {
  Square square(n);
  Strip strip(n - 4);
  const Shape* shapes[] = {&square, &strip, &square};
  int total = 0;
  for (const Shape* shape : shapes) total += shape->doubled();
  return larger(total, 50) + shared_inline(n);
}

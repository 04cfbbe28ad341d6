// Templates, lambdas, static initialisers, destructors and exceptions.
#include "shapes.hpp"

static int live;

struct Counter {
  int n;
  explicit Counter(int v) : n(v) { ++live; }
  Counter(const Counter& o) : n(o.n) { ++live; }
  ~Counter() { --live; }
};

struct Pair {  // its copy constructor and destructor are implicit
  Counter a;
  Counter b;
};

static Counter global_counter(sign(7));
static int global_value = sum_to(4) > 2 ? sign(-2) : 5;

struct Square : Shape {
  int side;
  explicit Square(int s) : side(s) {}
  ~Square() override { side = 0; }
  int area() const override { return side * side; }
};

template <class F>
static int apply(F f, int n) {
  return f(n) + f(n + 1);
}

int use_objects(int n) {
  static Counter once(n);
  Pair p{Counter(1), Counter(n)};
  Pair q = p;
  Shape* s = new Square(n);
  int r = s->area() + q.b.n + global_value;
  delete s;
  r += apply([](int v) { return v & 1 ? v : -v; }, n);
  auto unused = [&] { return r * 2; };
  auto big = [&](int v) {
    if (v > 2) return v + r;
    return sign(v);
  };
  if (n > 50) r = unused();
  return apply(big, n) + sum_to(n) + int(sum_to(2.0 * n)) + Box<int>(n).get();
}

struct Error {
  int code;
};

static int thrower(int n) {
  Guard g(live);
  if (n == 1) throw Error{n};
  if (n == 3) throw n;
  return n;
}

int use_exceptions(int n) {
  int r = 0;
  try {
    Guard g(live);
    r = thrower(n);
    r += thrower(0);
  } catch (const Error& e) {
    r = -e.code;
  } catch (double) {
    r = -100;
  }
  return r;
}

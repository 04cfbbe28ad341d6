// Inline functions and templates used from two files.
#ifndef SHAPES_HPP
#define SHAPES_HPP

inline int sign(int v) {
  if (v < 0) return -1;
  return v > 0;
}

template <class T>
T sum_to(T n) {
  T s = 0;
  for (T i = 0; i < n; i += 1) s += i;
  if (sizeof(T) == 1) s = 1;
  return s;
}

template <class T>
struct Box {
  T v;
  explicit Box(T x) : v(x) {}
  T get() const { return v > 3 ? v : T(3); }
  T never_instantiated() const { return v + v; }
};

struct Shape {
  virtual ~Shape() {}
  virtual int area() const = 0;
};

struct Guard {
  int& n;
  explicit Guard(int& r) : n(r) { ++n; }
  ~Guard() {
    if (n > 0) --n;
  }
};

int use_objects(int n);
int use_exceptions(int n);

#endif

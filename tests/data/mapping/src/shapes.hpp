#pragma once

struct Shape {
  virtual int area() const { return 0; }
  int doubled() const { return 2 * area(); }
  int unused_method() const { return -area(); }
};

template <class T>
T larger(T a, T b) {
  if (a > b) return a;
  return b;
}

template <class T>
T never_instantiated(T a) {
  return a;
}

// Seen by both C++ files, called from both.
inline int shared_inline(int value) { return value % 2 ? value : 0; }

// Seen by both C++ files, called only from templates.cpp.
inline int half_used_inline(int value) {
  if (value > 8) return 1;
  return 0;
}

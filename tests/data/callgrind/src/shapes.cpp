// Functions whose names differ between a profile and a baseline.
namespace geo {
struct box {
  explicit box(int side) : side_(side) {}
  int area() const
  {
    return side_ * side_;
  }
  int never() const { return -side_; }
  bool operator<(const box& other) const { return side_ < other.side_; }
  int side_;
};
template <class T>
T twice(T value) { return value + value; }
}  // namespace geo
static int pick(int n) { return n; }
static int pick(long n) { return static_cast<int>(n); }
int main(int argc, char**) {
  const geo::box a(argc), b(3);
  if (argc > 9) return a.never() + pick(1L) + geo::twice('a');
  return geo::twice(pick(a.area() + b.area())) < 0 || b < a;
}

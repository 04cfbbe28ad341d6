// Names with most productions of the Itanium grammar.
namespace shop {
template <class... T> struct list {};
template <class T, int N = 2> struct box {
  box() {}
  virtual ~box() {}
  template <class U> operator U*() const { return nullptr; }
  template <class U> static constexpr bool fits = sizeof(U) < N;
  using type = T;
  T value{};
};
template <class... T> auto sum(list<T...>, T&&... each) -> decltype((each + ...)) { return (each + ...); }
template <class T> auto open(T& a, int T::* m) -> decltype(a.*m + static_cast<long>(sizeof(T)) + a.value) { return 0; }
template <class T> auto make(typename box<T>::type t) -> decltype(new T(t), box<T>::template fits<T>) { return true; }
template <template <class, int> class B, class F> void call(B<F, 2>, F f, int (&)[3], void (*)(F) noexcept) { f(1); }
template <class T> [[gnu::abi_tag("v2")]] void nest(T t) {
  auto inner = [t](auto, auto... more) { return sum(list<int, decltype(more)...>(), 1, +more...); };
  inner(box<T>(), 2, 3L);
}
struct { void operator()(int) {} } unnamed;
}  // namespace shop

void all() {
  shop::box<int> a;
  int three[3];
  static_cast<void>(static_cast<char*>(a));
  shop::open(a, &shop::box<int>::value);
  shop::make<short>(1);
  shop::call<shop::box, decltype(shop::unnamed)>({}, shop::unnamed, three, nullptr);
  shop::nest([] {});
}

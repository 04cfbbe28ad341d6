#define CHECK(x) do { if (!(x)) return -1; } while (0)

template <class T>
int pick(T value) {
  CHECK(value < 100);
  if constexpr (sizeof(T) > 4) {
    if (value == 7) return 7;
  }
  return value > 1 && value < 5 ? 1 : 0;
}

int main(int count, char**) {
  switch (count) {
    case 1: return pick(2) + pick(200L) + pick(0L);
    case 2: return 2;
  }
}

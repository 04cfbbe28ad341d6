#define TWICE(x) do { x; x; } while (false)

int main(int count, char**) {
  const bool never = count > 9;
  TWICE(++count);
  if (never) return 1;
  while (true) {
    if (++count > 5) break;
  }
  TWICE(--count);
  return 0;
}

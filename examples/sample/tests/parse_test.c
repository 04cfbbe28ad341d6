#include "../src/ring.h"

int main(void) {
  int value = 0;
  if (!parse_number("42", &value) || value != 42) return 1;
  if (!parse_number("-5", &value) || value != -5) return 1;
  return 0;
}

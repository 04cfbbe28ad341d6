#include "ring.h"

int parse_number(const char* text, int* value) {
  int sign = 1;
  if (*text == '-') {
    sign = -1;
    text++;
  }
  *value = 0;
  for (; *text >= '0' && *text <= '9'; text++) {
    *value = 10 * *value + (*text - '0');
  }
  *value *= sign;
  return *text == '\0';
}

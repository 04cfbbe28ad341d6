#include "../src/ring.h"

int main(void) {
  struct ring ring = {{0}, 0, 0};
  int item = 0;
  ring_push(&ring, 7);
  return !(ring_pop(&ring, &item) && item == 7 && !ring_pop(&ring, &item));
}

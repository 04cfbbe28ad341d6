#include "ring.h"

int ring_push(struct ring* ring, int item) {
  if (ring->size == ring_capacity) {
    ring->first = (ring->first + 1) % ring_capacity;
    ring->size--;
  }
  ring->items[(ring->first + ring->size) % ring_capacity] = item;
  ring->size++;
  return 1;
}

int ring_pop(struct ring* ring, int* item) {
  if (ring->size == 0) {
    return 0;
  }
  *item = ring->items[ring->first];
  ring->first = (ring->first + 1) % ring_capacity;
  ring->size--;
  return 1;
}

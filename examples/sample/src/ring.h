#pragma once

enum { ring_capacity = 4 };

struct ring {
  int items[ring_capacity];
  int first;
  int size;
};

int ring_push(struct ring* ring, int item);
int ring_pop(struct ring* ring, int* item);
int parse_number(const char* text, int* value);

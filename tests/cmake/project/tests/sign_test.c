#include <stdlib.h>
int sign(int number);
int main(void) { return getenv("BREAK") || sign(atoi(getenv("NUMBER"))) > 0; }

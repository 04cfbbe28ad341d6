/* No C library, so that Cachegrind's output stays small. */
int state = 1; /* Valgrind reads debug information only where there is data too. */
static int square(int n) { return n * n; }
void _start(void) {
  for (int i = 0; i < 3; i++) square(i);
  __asm__("mov $60, %eax; xor %edi, %edi; syscall");
}

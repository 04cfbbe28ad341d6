<?php
function fib(int $n): int {
  return $n < 2 ? $n : fib($n - 1) + fib($n - 2);
}
function shout(string $word): string {
  return str_repeat($word, 3);
}
echo shout((string) fib(3)), "\n";

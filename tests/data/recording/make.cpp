// Records two tests that end and one that does not.
#include <covkit/io/recorder.hpp>

int clamp(int x);

int main() {
  RECORDER recorder(".");
  recorder.start("low");
  clamp(3);
  recorder.start("high");
  clamp(99);
  recorder.start("unfinished");
}

int clamp(int x) { return x > 10 && x < 1000 ? 10 : x; }

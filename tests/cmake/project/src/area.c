int area(int width, int height) {
  if (width < 0)
    return 0; /* never runs */
  return width * height; }

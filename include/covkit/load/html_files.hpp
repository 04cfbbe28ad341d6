#include <covkit/save/html_files.hpp>  // It has moved there.

// Linked beside another file that includes everything: a definition that lacks `inline` fails here.
#ifdef _WIN32
#include <windows.h>
#endif

#include <covkit/covkit.hpp>

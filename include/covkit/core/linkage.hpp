// Chooses between the header-only library and covkit::compiled. The API is the same in both.
//
// A heavy function is declared COVKIT_API in its public header, and defined in detail/NAME_body.hpp. By default the
// public header includes that body. The target covkit::compiled defines COVKIT_COMPILED, and builds each body once.
// All files of one program must make the same choice.
//
// Some headers include others that they do not need, since released programs may rely on that. A file that defines
// COVKIT_LEAN_INCLUDES first goes without those, and compiles faster. Each file may choose for itself.
#pragma once

#ifdef COVKIT_COMPILED
#define COVKIT_API
#else
#define COVKIT_API inline
#endif

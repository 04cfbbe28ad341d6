#include <covkit/format/coveragepy/detail/reader_body.hpp>
#include <covkit/format/gcovr/detail/reader_body.hpp>
#include <covkit/format/go/detail/reader_body.hpp>
#include <covkit/format/istanbul/detail/reader_body.hpp>
#include <covkit/format/jacoco/detail/reader_body.hpp>
#include <covkit/format/llvm_json/detail/reader_body.hpp>
#include <covkit/load/detail/languages_body.hpp>

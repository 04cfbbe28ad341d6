#include <covkit/format/codecov/detail/writer_body.hpp>
#include <covkit/format/coveralls/detail/writer_body.hpp>
#include <covkit/format/llvm_json/detail/writer_body.hpp>
#include <covkit/model/detail/summing_writer_body.hpp>

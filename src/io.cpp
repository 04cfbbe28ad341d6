#include <covkit/io/detail/folder_body.hpp>
#include <covkit/io/detail/input_body.hpp>
#include <covkit/io/detail/output_body.hpp>
#include <covkit/io/detail/search_body.hpp>
#include <covkit/io/detail/sources_body.hpp>
#include <covkit/io/detail/spread_threads_body.hpp>
#include <covkit/io/detail/text_file_body.hpp>

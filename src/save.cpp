#include <covkit/save/detail/formats_body.hpp>
#include <covkit/save/detail/html_files_body.hpp>
#include <covkit/save/detail/outputs_body.hpp>

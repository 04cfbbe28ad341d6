#include <covkit/format/snapshot/detail/writer_body.hpp>
#include <covkit/load/detail/snapshot_body.hpp>

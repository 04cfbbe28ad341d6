// The parts of load() that take longer to compile than the loader itself, as a row of its table.
#pragma once

#include <memory>

#include <covkit/core/linkage.hpp>
#include <covkit/load/format.hpp>

namespace covkit {

namespace formats {

/// It reads no format, and brings the noise filters, the per-test index and load_options::refine. The rows for
/// compiler output and for snapshots bring them too. If no row does, the options that need them are an error.
COVKIT_API input_format extras();

}  // namespace formats

namespace detail {
class load_context;
class load_extras;
COVKIT_API std::unique_ptr<load_extras> start_extras(load_context& context);
}  // namespace detail

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/load/detail/extras_body.hpp>
#endif

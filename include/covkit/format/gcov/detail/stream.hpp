// Cuts the byte stream of a freestanding program (GCC 13 and later) into the data files that it stands for.
//
// Each object is a "gcfn" record with the path that its data file would have had, and then that file, up to its end
// mark. The results are views of the caller's bytes.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <covkit/format/gcov/detail/data.hpp>

namespace covkit::detail::gcov {

inline constexpr std::uint32_t stream_magic = 0x6763666e;

struct streamed_file {
  std::string_view path;
  std::string_view bytes;
};

/// Runs that were joined give an object several times. Zeros at the end, as in a dump of a buffer, are passed over.
inline result<std::vector<streamed_file>> split_stream(std::string_view whole, const read_options& options) {
  const read_options quiet{options.name, {}, options.limits};  // Each file is read again, with its warnings.
  std::vector<streamed_file> files;
  for (std::string_view rest = whole; !is_all_zero(rest);) {
    const auto located = [&](error failure) {
      failure.where = {options.name, 0, whole.size() - rest.size() + failure.where.offset.value_or(0)};
      return failure;
    };
    if (rest.size() >= 4 && !has_magic(rest, stream_magic)) {
      return located({error_code::malformed,
                      concat("expected the next object of a gcov stream, found ", excerpt(rest.substr(0, 16)))});
    }
    cursor from(rest, rest.starts_with('g') ? std::endian::big : std::endian::little);
    from.skip(8);  // The magic number and the version, which the data file repeats.
    std::string_view name = from.bytes(from.u32());
    if (const result<void> named = from.check("the name of an object", options.name); !named)
      return located(named.error());
    const std::string_view path = take_until(name, '\0');
    if (path.empty()) return located({error_code::malformed, "expected the name of a data file, found none"});

    rest = from.rest();
    data_reader records(quiet);
    if (const result<void> opened = records.open(rest); !opened) return located(opened.error());
    data_record last;
    while (records.next(last)) {
    }
    if (!records.has_end_mark() || rest.size() - last.offset < 4) {
      return located({error_code::truncated,
                      concat("truncated: the stream stops inside the counters of ", printable(path),
                             ", or bytes were lost or changed on the way, as a terminal changes line ends"),
                      {{}, 0, last.offset}});
    }
    files.push_back({path, rest.substr(0, rest.size() - records.tail().size())});
    rest = records.tail();
  }
  return files;
}

}  // namespace covkit::detail::gcov

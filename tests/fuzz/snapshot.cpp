#include <algorithm>
#include <string>

#include <covkit/algorithm/merge.hpp>
#include <covkit/format/snapshot/reader.hpp>
#include <covkit/format/snapshot/writer.hpp>
#include <covkit/load/loader.hpp>
#include <covkit/load/snapshot.hpp>

#include "fuzz/target.hpp"

namespace snapshot_fuzz {

namespace layout = covkit::detail::snapshots;
using covkit::detail::cursor;
using covkit::detail::store_word;
using covkit::detail::xxh64;

/// Renews the checksums of the next references, and of those in the heads that they name.
void renew_references(std::string& bytes, cursor& in, std::uint64_t count, bool are_heads) {
  constexpr std::uint64_t most = 32;
  for (count = std::min(count, most); count != 0; --count) {
    const layout::section_ref place = layout::section_ref::read(in);
    const auto section = covkit::detail::slice(bytes, place.offset, place.size);
    if (!in.ok() || !section) return;
    if (are_heads) {
      cursor head(*section, std::endian::little, place.offset);
      const std::uint16_t parts = head.u16();
      head.skip(2);
      for (int text = 0; text < 3; ++text) head.skip(head.u32());
      renew_references(bytes, head, parts, false);
    }
    store_word(bytes.data() + in.file_offset() - 8, xxh64(*section));
  }
}

/// Without the right size and checksums, no change would get past the header.
std::string sealed(std::string bytes) {
  cursor in(bytes);
  in.skip(layout::magic.size() + 4);
  const std::uint32_t sections = in.u32();
  in.skip(8);
  const std::uint64_t records = in.u64();
  renew_references(bytes, in, sections, false);
  const std::size_t header_size = in.position();
  in.skip(8);
  if (!in.ok()) return bytes;
  renew_references(bytes, in, records, true);
  store_word(bytes.data() + layout::magic.size() + 8, std::uint64_t{bytes.size()});
  store_word(bytes.data() + header_size, xxh64({bytes.data(), header_size}));
  return bytes;
}

void read(std::string_view bytes) {
  covkit::snapshot::reader searching(bytes);
  if (searching.find("src/main.cpp")) static_cast<void>(searching.next());

  const auto data = covkit::collect(covkit::snapshot::reader(bytes));
  if (!data) return;
  std::string written;
  fuzz::require(static_cast<bool>(covkit::snapshot::write(*data, written, {.threads = 1})));
  const auto again = covkit::collect(covkit::snapshot::reader(written));
  fuzz::require(again && again->files().size() == data->files().size());
  static_cast<void>(covkit::load({{.name = "a", .bytes = bytes}, {.name = "b", .bytes = written}}, {.threads = 1},
                                 {covkit::formats::snapshot()}));
}

void run(std::string_view bytes) {
  read(bytes);
  const std::string repaired = sealed(std::string(bytes));
  if (repaired != bytes) read(repaired);
}

const bool registered = fuzz::add({"snapshot", {"snapshot/*.covkit"}, run});

}  // namespace snapshot_fuzz

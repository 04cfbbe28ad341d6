// The regions and branches of one source file, from its first function to the end of the export.
//
// All files wait at once, and the sums of a small one take several times the memory of its points. So a file keeps its
// functions packed, at about seven bytes a point, and adds them up only when they have outgrown a few kilobytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <covkit/core/detail/cursor.hpp>
#include <covkit/model/detail/instance_sums.hpp>

namespace covkit::detail::llvm_export {

/// One instance of a function. Its points are ranked.
struct function_points {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::vector<instances::point> regions;
  std::vector<instances::point> branches;
};

struct file_sums {
  instances::function_sums regions;
  instances::function_sums branches;

  void add(const function_points& instance) {
    regions.add(instance.line, instance.column, instance.regions);
    if (!instance.branches.empty()) branches.add(instance.line, instance.column, instance.branches);
  }
};

class waiting_sums {
 public:
  /// Memory that serves all files.
  struct scratch {
    function_points instance;
    std::string bytes;
  };

  void add(const function_points& instance, scratch& room) {
    constexpr std::size_t most_packed = 8192;
    if (sums_) return sums_->add(instance);
    pack(instance, room.bytes);
    if (packed_.size() > most_packed) sums_ = std::make_unique<file_sums>(take(room));
  }

  /// Leaves this empty.
  file_sums take(scratch& room) {
    if (sums_) return std::move(*std::exchange(sums_, nullptr));
    file_sums sums;
    std::string bytes;
    bytes.swap(packed_);
    for (cursor from(bytes); !from.at_end();) {
      unpack(from, room.instance);
      sums.add(room.instance);
    }
    return sums;
  }

 private:
  /// As LEB128.
  [[gnu::flatten]] void pack(const function_points& instance, std::string& room) {
    constexpr std::size_t longest_point = 5 * 5 + 10;
    const std::size_t most = longest_point * (1 + instance.regions.size() + instance.branches.size());
    if (room.size() < most) room.resize(most);
    char* end = room.data();
    const auto put = [&end](std::uint64_t number) {
      for (; number >= 0x80; number >>= 7) *end++ = static_cast<char>(number | 0x80);
      *end++ = static_cast<char>(number);
    };
    put(instance.line);
    put(instance.column);
    for (const auto* points : {&instance.regions, &instance.branches}) {
      put(points->size());
      for (const instances::point& each : *points) {
        const code_region at = each.extent;
        put(at.line - instance.line);
        put(at.column);
        put(at.end_line - at.line);
        put(at.end_column);
        put(at.index);
        put(each.count);
      }
    }
    packed_.append(room.data(), static_cast<std::size_t>(end - room.data()));
  }

  [[gnu::flatten]] static void unpack(cursor& from, function_points& into) {
    const auto get = [&from] { return static_cast<std::uint32_t>(from.uleb()); };
    into.line = get();
    into.column = get();
    for (auto* points : {&into.regions, &into.branches}) {
      points->resize(get());
      for (instances::point& each : *points) {
        code_region& at = each.extent;
        at.line = into.line + get();
        at.column = get();
        at.end_line = at.line + get();
        at.end_column = get();
        at.index = get();
        each.count = from.uleb();
      }
    }
  }

  std::string packed_;
  std::unique_ptr<file_sums> sums_;
};

}  // namespace covkit::detail::llvm_export

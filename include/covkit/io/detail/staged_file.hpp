// An output on its way to its place, and the commit of any number of them.
//
// Content waits in a scratch file. A commit first gives every output a temporary name beside its target, which is the
// step that needs disk space, and only then swaps them in. Old content is kept until the last swap has succeeded.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/io/detail/interrupts.hpp>
#include <covkit/io/detail/output_place.hpp>
#include <covkit/io/detail/scratch_file.hpp>

namespace covkit::detail {

class staged_file {
 public:
  /// With `shared`, the content is appended to that scratch file, and the output needs no descriptor of its own.
  static result<staged_file> begin(output_place place, std::shared_ptr<scratch_file> shared = nullptr) {
    staged_file file(std::move(place));
    file.failure_ = file.open(std::move(shared));
    COVKIT_TRY(file.status());
    return file;
  }

  result<void> write(std::string_view bytes) {
    if (!failure_) failure_ = content_ ? content_->write(bytes) : stream_.write(bytes);
    size_ += bytes.size();
    return status();
  }

  result<void> status() const {
    if (failure_) return io_error(place_.name, "write", failure_);
    return {};
  }

  /// Ends the content. The reader of a pipe sees its end now.
  result<void> finish() {
    if (!failure_) failure_ = stream_.close();
    return status();
  }

  /// Puts all of the files in place, or none.
  static result<void> commit(std::span<staged_file> files) {
    const interrupt_hold hold;
    shared_state state;
    result<void> outcome;
    for (const auto step : {&staged_file::prepare, &staged_file::swap_in}) {
      for (staged_file& file : files) {
        if (outcome && file.content_) file.failure_ = (file.*step)(state);
        if (outcome && hold.interrupted()) file.failure_ = std::make_error_code(std::errc::interrupted);
        if (outcome) outcome = file.status();
      }
    }
    // Backwards, since one file may have been named twice.
    // NOLINTNEXTLINE(modernize-loop-convert): clang 14 cannot compile std::views::reverse
    for (auto file = files.rbegin(); file != files.rend(); ++file) {
      if (!outcome && file->undo(state)) outcome = file->not_restored(outcome.error());
      file->clean_up();
    }
    return outcome;
  }

 private:
  using occupant = output_place::occupant;
  enum class change : std::uint8_t { none, created, replaced, overwritten };

  struct shared_state {
    temporary_names names;
    scratch_file overwritten;  // The old content of the files that are written in place.
  };

  explicit staged_file(output_place place) noexcept : place_(std::move(place)) {}

  std::error_code open(std::shared_ptr<scratch_file> shared) {
    if (place_.holds == occupant::stream) {
      return place_.path == "-" ? stream_.open_standard_output() : stream_.open_to_append(place_.path);
    }
    owns_content_ = !shared;
    content_ = shared ? std::move(shared) : std::make_shared<scratch_file>();
    offset_ = content_->size();
    if (content_->is_open()) return {};
    return place_.holds == occupant::file ? content_->open_near(place_.folder()) : content_->open_in(place_.folder());
  }

  // A read-only folder, a bind mount, or an owner whom we cannot give files to. A full disk is none of these.
  bool must_overwrite(std::error_code cause) const noexcept {
    return place_.holds == occupant::file &&
           (cause == std::errc::permission_denied || cause == std::errc::operation_not_permitted ||
            cause == std::errc::read_only_file_system || cause == std::errc::device_or_resource_busy ||
            cause == std::errc::cross_device_link);
  }

  std::error_code prepare(shared_state& state) {
    const std::error_code cause = make_temporary(state.names);
    in_place_ = must_overwrite(cause);
    return in_place_ ? std::error_code{} : cause;
  }

  std::error_code make_temporary(temporary_names& names) {
    const auto keep_identity = [&](const file_handle& file) {
      const bool kept = place_.holds != occupant::file || file.take_identity_of(place_.path);
      return kept ? std::error_code{} : std::make_error_code(std::errc::operation_not_permitted);
    };
    if (owns_content_ && content_->can_be_named()) {
      const file_handle& file = content_->handle();
      if (const auto cause = keep_identity(file)) return cause;
      if (!names.take(place_.folder(), new_, [&](const std::string& name) { return file.link(name); })) return {};
    }
    file_handle file;
    std::error_code cause =
        names.take(place_.folder(), new_, [&](const std::string& name) { return file.create(name); });
    if (!cause) cause = keep_identity(file);
    if (!cause) cause = content_->copy_to(file, offset_, size_);
    return cause ? cause : file.close();
  }

  std::error_code swap_in(shared_state& state) {
    if (in_place_) return overwrite(state.overwritten);
    const std::error_code cause = rename(state.names);
    return change_ == change::none && must_overwrite(cause) ? overwrite(state.overwritten) : cause;
  }

  std::error_code rename(temporary_names& names) {
    if (place_.holds != occupant::none) {
      if (exchange_files(new_, place_.path)) {
        old_ = std::exchange(new_, {});
        change_ = change::replaced;
        return {};
      }
      if (const auto cause = keep_old(names)) return cause;
    }
    if (const auto cause = replace_file(new_, place_.path)) return cause;
    new_.clear();
    change_ = old_.empty() ? change::created : change::replaced;
    return {};
  }

  // Under a second name if it can be, so that the first never goes missing.
  std::error_code keep_old(temporary_names& names) {
    const std::string folder = place_.folder();
    if (!names.take(folder, old_, [&](const std::string& name) { return link_file(place_.path, name); })) return {};
    std::error_code cause =
        names.take(folder, old_, [](const std::string& name) { return file_handle().create(name); });
    if (!cause) cause = replace_file(place_.path, old_);
    if (!cause) change_ = change::replaced;
    return cause == std::errc::no_such_file_or_directory ? remove_name(old_) : cause;
  }

  std::error_code overwrite(scratch_file& saved) {
    // A file that may be written but not read has no way back.
    if (file_handle old; !old.open_to_read(place_.path)) {
      if (const auto cause = saved.is_open() ? std::error_code{} : saved.open_near(place_.folder())) return cause;
      saved_offset_ = saved.size();
      saved_size_ = old.regular_size().value_or(0);
      if (const auto cause = saved.copy_from(old, saved_size_)) return cause;
      can_restore_ = true;
    }
    file_handle file;
    if (const auto cause = file.open_to_overwrite(place_.path)) return cause;
    change_ = change::overwritten;
    return fill(file, *content_, offset_, size_);
  }

  // The file is cut last, so that the old content's blocks are still there if the disk turns out to be full.
  static std::error_code fill(file_handle& file, scratch_file& from, std::uint64_t offset, std::uint64_t size) {
    std::error_code cause = from.copy_to(file, offset, size);
    if (!cause) cause = file.truncate(size);
    return cause ? cause : file.close();
  }

  std::error_code undo(shared_state& state) {
    if (change_ == change::none) return {};
    if (change_ == change::created) {
      std::string path = place_.path;
      return remove_name(path);
    }
    if (change_ == change::replaced) {
      const std::error_code cause = replace_file(old_, place_.path);
      if (!cause) old_.clear();
      return cause;
    }
    if (!can_restore_) return std::make_error_code(std::errc::permission_denied);
    file_handle file;
    if (const auto cause = file.open_to_overwrite(place_.path)) return cause;
    return fill(file, state.overwritten, saved_offset_, saved_size_);
  }

  // The old file is then the only copy of its content, so it stays.
  error not_restored(error failure) {
    failure.message += concat("; ", place_.name, " could not be restored");
    if (change_ == change::replaced) failure.message += concat(", and its old content is in ", std::exchange(old_, {}));
    return failure;
  }

  void clean_up() {
    static_cast<void>(remove_name(new_));
    static_cast<void>(remove_name(old_));
    content_.reset();
    change_ = change::none;
  }

  static std::error_code remove_name(std::string& path) {
    std::error_code cause;
    if (!path.empty()) fs::remove(native_path(std::exchange(path, {})), cause);
    return cause;
  }

  output_place place_;
  file_handle stream_;
  std::shared_ptr<scratch_file> content_;  // Null for a stream, and after the commit.
  std::uint64_t offset_ = 0;
  std::uint64_t size_ = 0;
  bool owns_content_ = false;
  std::error_code failure_;

  bool in_place_ = false;
  change change_ = change::none;
  std::string new_;  // The temporary names of the new and the old content, while they have one.
  std::string old_;
  bool can_restore_ = false;
  std::uint64_t saved_offset_ = 0;
  std::uint64_t saved_size_ = 0;
};

}  // namespace covkit::detail

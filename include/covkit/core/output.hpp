// Where writers send their bytes.
#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <type_traits>

#include <covkit/core/result.hpp>

namespace covkit {

/// Refers to a std::string to append to, or to anything with `result<void> write(std::string_view)`,
/// such as an output_file. Writers buffer, so the indirect call is made once per block.
class output_ref {
 public:
  output_ref(std::string& text) noexcept
      : target_(&text), write_([](void* target, std::string_view bytes) -> result<void> {
          static_cast<std::string*>(target)->append(bytes);
          return {};
        }) {}

  template <class Target>
    requires(!std::is_same_v<std::remove_cv_t<Target>, output_ref> &&
             requires(Target& target) {
               { target.write(std::string_view{}) } -> std::same_as<result<void>>;
             })
  output_ref(Target& destination) noexcept
      : target_(&destination),
        write_([](void* target, std::string_view bytes) { return static_cast<Target*>(target)->write(bytes); }) {}

  result<void> write(std::string_view bytes) const { return write_(target_, bytes); }

 private:
  void* target_;
  result<void> (*write_)(void*, std::string_view);
};

}  // namespace covkit

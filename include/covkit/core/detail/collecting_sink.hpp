// Makes a sink of a write() that needs all of its data at once.
#pragma once

#include <functional>
#include <utility>

#include <covkit/core/result.hpp>

namespace covkit::detail {

/// A derived class puts its records into sum(). Nothing is written before finish(), which hands the sum to `write`.
template <class Merger>
class collecting_sink {
 public:
  using sum_type = decltype(std::declval<Merger&>().take());

  collecting_sink(Merger sum, std::function<result<void>(const sum_type&)> write)
      : sum_(std::move(sum)), write_(std::move(write)) {}

  result<void> finish() {
    COVKIT_TRY(sum_.finish());
    return write_(sum_.take());
  }

 protected:
  Merger& sum() noexcept { return sum_; }

 private:
  Merger sum_;
  std::function<result<void>(const sum_type&)> write_;
};

}  // namespace covkit::detail

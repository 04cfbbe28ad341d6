// Refers to a function object, for a parameter that is only called before the function returns.
// It stands in for C++26's std::function_ref. A std::function compiles a dozen functions for each lambda, and this two.
#pragma once

#include <type_traits>

namespace covkit::detail {

template <class Signature>
class function_ref;

template <class Result, class... Arguments>
class function_ref<Result(Arguments...)> {
 public:
  template <class Function>
    requires std::is_class_v<Function>
  function_ref(const Function& function) noexcept
      : function_(&function), call_([](const void* target, Arguments... arguments) -> Result {
          return (*static_cast<const Function*>(target))(arguments...);
        }) {}

  Result operator()(Arguments... arguments) const { return call_(function_, arguments...); }

 private:
  const void* function_;
  Result (*call_)(const void*, Arguments...);
};

}  // namespace covkit::detail

#include <memory>

#include "support/coverage.hpp"

#if __has_include(<sys/wait.h>)
#include <csignal>

#include <sys/wait.h>
#include <unistd.h>
#endif

namespace result_test {

using covkit::result;
using namespace testing;

const covkit::error broken{covkit::error_code::io, "broken", {"a.info", 3}};

TEST_CASE("result: and_then and transform take a value on, and pass an error through untouched") {
  const auto half = [](int n) { return n % 2 == 0 ? result<int>(n / 2) : broken; };
  const result<int> six = 6;
  CHECK(*six.and_then(half) == 3);
  CHECK(*six.transform([](int n) { return std::to_string(n); }) == "6");
  int calls = 0;
  check_fails(six.and_then(half).and_then(half).transform([&](int) { ++calls; }), broken.code, "a.info:3: broken");
  check_fails(result<void>(broken).transform([&] { return ++calls; }), broken.code, "broken");
  CHECK(calls == 0);
  CHECK(*result<void>().and_then([&] { return half(8); }) == 4);
  CHECK(*result<std::unique_ptr<int>>(std::make_unique<int>(7)).transform([](std::unique_ptr<int> n) { return *n; }) ==
        7);
}

#if __has_include(<sys/wait.h>)
/// What a child process says as it aborts. Empty if it does not.
std::string last_words(void (*misread)()) {
  int ends[2];
  if (pipe(ends) != 0) return {};
  const pid_t child = fork();
  if (child == 0) {
    static_cast<void>(std::signal(SIGABRT, SIG_DFL));
    dup2(ends[1], STDERR_FILENO);
    misread();
    _exit(0);
  }
  close(ends[1]);
  std::string text;
  for (char c = 0; read(ends[0], &c, 1) == 1;) text += c;
  close(ends[0]);
  int status = 0;
  waitpid(child, &status, 0);
  return WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT ? text : "";
}

TEST_CASE("result: reading what is not there stops the program with the error's text") {
  check_contains(last_words([] { static_cast<void>(*result<int>(broken)); }), "a.info:3: broken");
  check_contains(last_words([] { static_cast<void>(result<covkit::coverage>(broken)->empty()); }), "a.info:3: broken");
  check_contains(last_words([] { static_cast<void>(result<void>().error()); }), "successful");
}
#endif

TEST_CASE("result: the files of a temporary coverage live as long as the loop over them") {
  std::weak_ptr<const void> storage;
  const auto make = [&]() -> result<covkit::coverage> {
    const auto records = std::make_shared<covkit::detail::coverage_records>();
    records->files.push_back({.path = "a.c"});
    storage = records;
    return covkit::coverage(records);
  };
  std::string seen;
  for (const auto& file : make()->files()) seen += storage.expired() ? "gone" : file.path;
  for (const auto& file : make()->find("a.c")) seen += storage.expired() ? "gone" : file.path;
  for (const auto& file : (*make()).files()) seen += storage.expired() ? "gone" : file.path;
  CHECK(seen == "a.ca.ca.c");
  CHECK(storage.expired());
}

}  // namespace result_test

// Records coverage test by test, inside a program that runs many tests in one process.
//
//   covkit::llvm::recorder recorder("runs");   // Or covkit::gcov::recorder, in a build with --coverage.
//   for (const test& each : tests) {
//     recorder.start(each.name);
//     each.run();
//     recorder.stop();
//   }
//
// Each process writes one file into the folder, and load() reads that folder with the program or its build folder.
// What runs between tests is recorded as outside any test. The counters are set back each time, so the runtime's own
// file at exit has only the rest. Tests must run one at a time. This header links nothing of covkit's, and needs the
// compiler's runtime only where a recorder is made.
#pragma once

#include <cstddef>
#include <cstdio>
#include <cstring>
#include <string_view>

#include <covkit/io/detail/gcov_runtime.hpp>
#include <covkit/io/detail/llvm_runtime.hpp>

namespace covkit {
namespace detail::recording {
class llvm_runtime;
class gcov_runtime;
}  // namespace detail::recording

/// After a failure it records nothing more, and the tests go on.
template <class Runtime>
class basic_recorder {
 public:
  /// The folder is made if its parent is there.
  COVKIT_UNCOUNTED explicit basic_recorder(const char* folder) noexcept : file_(folder) { mark(nullptr, 0); }
  basic_recorder(const basic_recorder&) = delete;
  basic_recorder& operator=(const basic_recorder&) = delete;
  /// A test that was not stopped stays unfinished, as when it calls exit().
  COVKIT_UNCOUNTED ~basic_recorder() {
    if (!in_test_) mark(nullptr, 0);
  }

  /// Stops the test before it, if one is running. A name may come again, and its counts add up.
  COVKIT_UNCOUNTED void start(std::string_view name) noexcept { mark(name.data(), name.size()); }
  COVKIT_UNCOUNTED void stop() noexcept { mark(nullptr, 0); }

  /// The errno of the first failure, or 0.
  COVKIT_UNCOUNTED int failure() const noexcept { return file_.failure(); }

 private:
  COVKIT_UNCOUNTED void mark(const char* next_test, std::size_t size) noexcept {
    using detail::recording::entry_kind;
    if (!file_.is_writable()) return;
    runtime_.drain(file_);
    if (in_test_) file_.add(entry_kind::test_ended, nullptr, 0);
    in_test_ = size != 0;
    if (in_test_) file_.add(entry_kind::test_started, next_test, size);
    file_.flush();  // A test that crashes must have been started, and a fork must inherit no pending bytes.
  }

  detail::recording::file file_;
  Runtime runtime_;
  bool in_test_ = false;
};

namespace llvm {
/// For -fprofile-instr-generate. It sees the program or shared library that it is compiled into, and no other.
using recorder = basic_recorder<detail::recording::llvm_runtime>;
}  // namespace llvm

namespace gcov {
/// For --coverage, on POSIX systems.
using recorder = basic_recorder<detail::recording::gcov_runtime>;
}  // namespace gcov

namespace detail::recording {

/// A listener has no caller to tell, so this is the one place where covkit prints.
COVKIT_UNCOUNTED inline void report_failure(int failure, const char* folder) noexcept {
  if (failure != 0) std::fprintf(stderr, "covkit: cannot record the tests in %s: %s\n", folder, std::strerror(failure));
}

}  // namespace detail::recording
}  // namespace covkit

/// Once in a GoogleTest program, outside any function: COVKIT_RECORD_GTEST(covkit::llvm::recorder, "runs");
/// Tests are named as --gtest_filter wants them.
#define COVKIT_RECORD_GTEST(Recorder, folder)                                                 \
  struct covkit_listener : ::testing::EmptyTestEventListener {                                \
    Recorder recorder{folder};                                                                \
    COVKIT_UNCOUNTED void OnTestStart(const ::testing::TestInfo& test) override {             \
      recorder.start(std::string(test.test_suite_name()) + '.' + test.name());                \
    }                                                                                         \
    COVKIT_UNCOUNTED void OnTestEnd(const ::testing::TestInfo&) override { recorder.stop(); } \
    COVKIT_UNCOUNTED void OnTestProgramEnd(const ::testing::UnitTest&) override {             \
      ::covkit::detail::recording::report_failure(recorder.failure(), folder);                \
    }                                                                                         \
  };                                                                                          \
  [[maybe_unused]] static const bool covkit_listens =                                         \
      (::testing::UnitTest::GetInstance()->listeners().Append(new covkit_listener), true)

/// The same for doctest, in the file that has its implementation. Subcases count for their test case.
#define COVKIT_RECORD_DOCTEST(Recorder, folder)                                                         \
  struct covkit_listener : ::doctest::IReporter {                                                       \
    Recorder recorder{folder};                                                                          \
    explicit covkit_listener(const ::doctest::ContextOptions&) {}                                       \
    void test_case_start(const ::doctest::TestCaseData& test) override { recorder.start(test.m_name); } \
    void test_case_end(const ::doctest::CurrentTestCaseStats& run) override {                           \
      if ((run.failure_flags & ::doctest::TestCaseFailureReason::Crash) == 0) recorder.stop();          \
    }                                                                                                   \
    void test_run_end(const ::doctest::TestRunStats&) override {                                        \
      ::covkit::detail::recording::report_failure(recorder.failure(), folder);                          \
    }                                                                                                   \
    void report_query(const ::doctest::QueryData&) override {}                                          \
    void test_run_start() override {}                                                                   \
    void test_case_reenter(const ::doctest::TestCaseData&) override {}                                  \
    void test_case_exception(const ::doctest::TestCaseException&) override {}                           \
    void subcase_start(const ::doctest::SubcaseSignature&) override {}                                  \
    void subcase_end() override {}                                                                      \
    void log_assert(const ::doctest::AssertData&) override {}                                           \
    void log_message(const ::doctest::MessageData&) override {}                                         \
    void test_case_skipped(const ::doctest::TestCaseData&) override {}                                  \
  };                                                                                                    \
  DOCTEST_REGISTER_LISTENER("covkit", 1, covkit_listener)

// What the loader asks of formats::extras(). It is an interface so that a table without them does not compile them.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/load/detail/inputs.hpp>
#include <covkit/model/detail/coverage_storage.hpp>

namespace covkit::detail {

class load_extras {
 public:
  load_extras() = default;
  load_extras(const load_extras&) = delete;
  load_extras& operator=(const load_extras&) = delete;
  virtual ~load_extras() = default;

  /// Adds the inputs of each test, and splits recordings. `endings` are those of compiler output.
  virtual result<std::vector<input_entry>> find_tests(std::vector<input_entry> files,
                                                      std::vector<std::string> endings) = 0;

  // These may be called from several threads.
  virtual void add_tests(const shared_roster& tests) = 0;
  virtual void add_incomplete(std::string_view test) = 0;
  /// The index of a record that is all of one test.
  virtual tested_points all_of(std::string_view test) const = 0;

  /// Null if there are none.
  virtual shared_roster all_tests() const = 0;
  virtual coverage apply_markers(const coverage& compiled) = 0;
  /// Gives the records one table of tests, and runs the noise filters and the caller's last step.
  virtual result<coverage> finish(const coverage& all) = 0;
};

}  // namespace covkit::detail

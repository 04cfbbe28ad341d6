// Each kind of gate is one function that gives a failure or nothing. It looks at a component, or at all files as one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <covkit/algorithm/gate.hpp>
#include <covkit/core/detail/stable_sort.hpp>
#include <covkit/model/detail/point_kinds.hpp>

namespace covkit::detail::gates {

using outcome = result<std::optional<failed_gate>>;

/// "a.c, b.c and 3 more"
inline std::string listed(const std::vector<std::string>& names, std::size_t most = 20) {
  std::string text;
  for (std::size_t i = 0; i < std::min(names.size(), most); ++i) text += (i == 0 ? "" : ", ") + names[i];
  return names.size() > most ? concat(text, " and ", names.size() - most, " more") : text;
}

/// Cut and not rounded, so that a figure which is below a threshold also looks it.
inline std::string cut_percent(tally rate) { return percent_text(percent_digits(rate, 2)) + '%'; }

/// Rounded up, so that a drop which is above a threshold also looks it.
inline std::string raised_points(tally drop) {
  constexpr std::uint64_t hundredths = 10'000;
  const std::string cut = percent_digits(drop, 2);
  const bool is_more = threshold::parse(percent_text(cut))->is_exceeded_by(drop);
  return percent_text(percent_digits({hundredths, parse_number(cut).value_or(0) + (is_more ? 1 : 0)}, 2));
}

/// The files that keep a gate from passing.
class culprits {
 public:
  void add(const compared_file& file, double badness, std::string figure) {
    all_.push_back({&file, badness, std::move(figure)});
  }

  /// Ends the message with the worst of them.
  failed_gate blame(const gate& rule, tally figure, const std::string& message) {
    constexpr std::size_t most_named = 3;
    sort_stably(all_.begin(), all_.end(), [](const entry& a, const entry& b) { return a.badness > b.badness; });
    failed_gate failure{rule, figure, {}, message};
    std::vector<std::string> named;
    for (const entry& each : all_) {
      failure.files.push_back(each.file->name);
      named.push_back(concat(each.file->name, " (", each.figure, ')'));
    }
    if (!named.empty()) failure.message += "; worst: " + listed(named, most_named);
    return failure;
  }

 private:
  struct entry {
    const compared_file* file;
    double badness;
    std::string figure;
  };
  std::vector<entry> all_;
};

class checker {
 public:
  checker(const comparison& data, const compared_component& part, const gate& rule)
      : data_(data), part_(part), rule_(rule) {}

  outcome run() const {
    switch (rule_.kind) {
      case gate_kind::rate:
      case gate_kind::file_rate:
      case gate_kind::drop: return check_threshold();
      case gate_kind::no_loss: return check_losses();
      case gate_kind::all_measured: return check_measured();
    }
    return error{error_code::argument, "unknown kind of gate"};
  }

 private:
  tally in_focus(const category_counts& counts) const { return data_.has_patch() ? counts.changed() : counts.now(); }

  template <class Visit>
  void for_files(const Visit& visit) const {
    for (const std::size_t i : part_.files) visit(data_.files()[i]);
  }

  outcome check_threshold() const {
    if (!rule_.limit) return error{error_code::argument, "a gate on a rate needs a threshold"};
    outcome checked = std::nullopt;
    for_each_kind([&]<class Kind>(Kind) {
      if (Kind::id != rule_.points) return;
      const result<void> evidence = has_rate<Kind>();
      if (!evidence) {
        checked = evidence.error();
      } else if (rule_.kind == gate_kind::drop) {
        checked = check_drop<Kind>();
      } else {
        checked = rule_.kind == gate_kind::rate ? check_rate<Kind>() : check_each_file<Kind>();
      }
    });
    return checked;
  }

  template <class Kind>
  result<void> has_rate() const {
    const bool of_change = data_.has_patch() && rule_.kind != gate_kind::drop;
    const category_counts& counts = Kind::of(part_.counts);
    if ((of_change ? counts.changed() : counts.now()).found != 0) return {};
    bool is_profile = false;
    for_files([&](const compared_file& file) { is_profile |= file.now.executed_only; });
    if (is_profile) {
      return error{error_code::no_data,
                   "a Callgrind profile does not know the lines that never ran, so it has no rate to check; merge it "
                   "with a zero baseline"};
    }
    if (of_change && (Kind::id == point_kind::lines || part_.kinds.contains(Kind::id))) return {};
    return error{error_code::no_data, concat("no measured ", Kind::singular, " is left, so there is no rate to check")};
  }

  template <class Kind>
  outcome check_rate() const {
    const tally figure = in_focus(Kind::of(part_.counts));
    if (rule_.limit->is_met_by(figure)) return std::nullopt;
    culprits files;
    for_files([&](const compared_file& file) {
      const std::uint64_t missed = in_focus(Kind::of(file.counts)).missed();
      if (missed != 0) files.add(file, static_cast<double>(missed), concat(missed, " missed"));
    });
    return files.blame(rule_, figure,
                       concat(figure.hit, " of ", figure.found, data_.has_patch() ? " changed " : " ", Kind::plural,
                              " ran: ", cut_percent(figure), " is below the required ", rule_.limit->text(), '%'));
  }

  template <class Kind>
  outcome check_each_file() const {
    culprits files;
    tally good;
    for_files([&](const compared_file& file) {
      const tally rate = in_focus(Kind::of(file.counts));
      if (rate.found == 0) return;
      const bool passes = rule_.limit->is_met_by(rate);
      good += {1, passes ? 1U : 0U};
      if (passes) return;
      files.add(file, static_cast<double>(rate.missed()) / static_cast<double>(rate.found), cut_percent(rate));
    });
    if (good.missed() == 0) return std::nullopt;
    return files.blame(rule_, good,
                       concat(good.missed(), " of ", counted(good.found, "file"), good.missed() == 1 ? " is" : " are",
                              " below the required ", rule_.limit->text(), "% of ", data_.has_patch() ? "changed " : "",
                              Kind::plural));
  }

  template <class Kind>
  outcome check_drop() const {
    if (!data_.has_base()) return error{error_code::argument, "a gate on a drop needs a base"};
    const tally before = Kind::of(part_.base_totals);
    const tally now = Kind::of(part_.counts).now();
    // A component that the change brings in cannot have fallen.
    if (before.found == 0 && Kind::of(data_.base_totals()).found != 0) return std::nullopt;
    if (before.found == 0) {
      return error{error_code::no_data, concat("the base has no measured ", Kind::singular, " to compare with")};
    }
    // The difference of two fractions, as a fraction, so that it compares exactly.
    const std::uint64_t higher = before.hit * now.found;
    const tally drop{before.found * now.found, higher - std::min(higher, now.hit * before.found)};
    if (!rule_.limit->is_exceeded_by(drop)) return std::nullopt;
    culprits files;
    for_files([&](const compared_file& file) {
      const category_counts& counts = Kind::of(file.counts);
      const std::uint64_t more = counts.now().missed() - std::min(counts.now().missed(), counts.base().missed());
      if (more != 0) files.add(file, static_cast<double>(more), concat(more, " more missed"));
    });
    return files.blame(rule_, now,
                       concat("the ", Kind::singular, " rate fell from ", cut_percent(before), " to ", cut_percent(now),
                              ": ", raised_points(drop), " points is more than the allowed ", rule_.limit->text()));
  }

  static tally still_running(const category_totals& counts) {
    tally ran_before;
    for_each_kind([&](auto kind) {
      const std::uint64_t kept = kind.of(counts)[category::still_covered];
      ran_before += {kept + kind.of(counts)[category::lost], kept};
    });
    return ran_before;
  }

  outcome check_losses() const {
    if (!data_.has_base()) return error{error_code::argument, "a gate on losses needs a base"};
    const tally figure = still_running(part_.counts);
    if (figure.missed() == 0) return std::nullopt;
    culprits files;
    for_files([&](const compared_file& file) {
      const std::uint64_t lost = still_running(file.counts).missed();
      if (lost != 0) files.add(file, static_cast<double>(lost), concat(lost, " lost"));
    });
    std::string losses;
    for_each_kind([&](auto kind) {
      const std::uint64_t lost = kind.of(part_.counts)[category::lost];
      if (lost != 0) losses += concat(losses.empty() ? "" : ", ", kind.plural, ": ", lost);
    });
    return files.blame(rule_, figure, "coverage was lost (" + losses + ")");
  }

  outcome check_measured() const {
    if (!data_.has_patch()) return error{error_code::argument, "a gate on unmeasured files needs a patch"};
    failed_gate found{rule_};
    for (const std::size_t i : part_.changed_files) {
      const changed_file& file = data_.changed_files()[i];
      if (file.status == change_status::measured) found.figure += {1, 1};
      if (file.status == change_status::unmeasured) found.files.push_back(file.name);
    }
    if (found.files.empty()) return std::nullopt;
    found.figure.found += found.files.size();
    found.message = concat(counted(found.files.size(), "changed file"), found.files.size() == 1 ? " is" : " are",
                           " unmeasured: ", listed(found.files));
    return found;
  }

  const comparison& data_;
  const compared_component& part_;
  const gate& rule_;
};

}  // namespace covkit::detail::gates

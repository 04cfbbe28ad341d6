// Finds the lines of a source text that hold code which runs, as opposed to declarations, data and comments.
//
// It reads words and braces and expands no macro, so a function that a macro makes whole is not seen. It never fails.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/algorithm/detail/source_scanner.hpp>

namespace covkit::detail {

/// Lines count from 0 here, as they index `runs`.
struct function_body {
  std::size_t first = 0;
  std::size_t last = 0;
  /// Every build of the file has code for it: it is not inline, static or a template, nor marked by a macro.
  bool always_built = false;
};

struct code_outline {
  std::vector<bool> runs;
  /// Without those that a build may leave out altogether, such as under #if, and those for compile time.
  std::vector<function_body> bodies;
};

/// Removes the next word from `text`, and all before it. Empty at the end.
constexpr std::string_view take_word(std::string_view& text) noexcept {
  while (!text.empty() && !is_word_part(text.front())) text.remove_prefix(1);
  std::size_t size = 0;
  while (size < text.size() && is_word_part(text[size])) ++size;
  const std::string_view word = text.substr(0, size);
  text.remove_prefix(size);
  return word;
}

constexpr std::string_view first_word(std::string_view text) noexcept { return take_word(text); }

constexpr bool has_word(std::string_view text, std::string_view list) noexcept {
  while (!text.empty()) {
    if (is_listed(take_word(text), list)) return true;
  }
  return false;
}

constexpr bool is_header(std::string_view path) noexcept {
  return is_listed(extension_of(path), " h hh hpp hxx h++ H cuh inl ipp tpp tcc txx ");
}

/// What stands before a brace, with its brackets emptied and without attributes: "template<>int f()const".
inline std::string skeleton_of(std::string_view head) {
  std::string out;
  std::size_t round = 0;
  std::size_t angle = 0;
  bool hidden = false;
  const bool is_operator = has_word(head, " operator ");
  for (const char c : head) {
    if (c == '(' || c == '[') {
      if (round++ != 0 || angle != 0) continue;
      const std::string_view before = trim_end(out);
      hidden = before.ends_with("__attribute__") || before.ends_with("__declspec") || before.ends_with("alignas");
      if (!hidden) out += c;
    } else if (round != 0) {
      if ((c == ')' || c == ']') && --round == 0 && angle == 0 && !hidden) out += c;
    } else if (c == '<' && !is_operator) {
      ++angle;
    } else if (angle != 0) {
      if (c == '>') --angle;
    } else {
      out += c;
    }
  }
  return round == 0 ? out : out + "...";
}

/// For the languages that keep their code in function bodies.
class brace_outliner {
 public:
  brace_outliner(source_syntax syntax, bool in_header) : syntax_(syntax), in_header_(in_header) {}

  void add_line(std::string_view line) {
    outline_.runs.push_back(false);
    if (syntax_ == source_syntax::c && (continued_ || line.starts_with('#'))) return add_directive(line);
    if (!conditions_.empty() && conditions_.back().dead) return;
    for (const char c : line) add(c);
    if (!head_.empty()) head_ += ' ';
    // Go needs no semicolons.
    if (syntax_ == source_syntax::go && !line.empty() && !contains(",(", line.substr(line.size() - 1)) &&
        first_word(head_) != "func") {
      head_.clear();
    }
  }

  /// Whether there was anything that these languages are made of.
  bool understood() const noexcept { return understood_; }

  code_outline take() { return std::move(outline_); }

 private:
  enum class scope : std::uint8_t { file, type, data, function };

  struct place {
    /// How many of `scopes_` are open, and how many braces inside a function.
    std::size_t scopes = 0;
    std::size_t depth = 0;
  };

  struct condition {
    place start;
    bool dead = false;
    bool is_guard = false;
  };

  std::size_t line() const noexcept { return outline_.runs.size() - 1; }

  void add_directive(std::string_view text) {
    understood_ = true;
    if (std::exchange(continued_, text.ends_with('\\'))) return;
    const std::string_view name = take_word(text);
    const bool first = directives_++ == 0;
    const auto inside_dead = [&](std::size_t outward) {
      return conditions_.size() > outward && conditions_[conditions_.size() - 1 - outward].dead;
    };
    if (name.starts_with("if")) {
      const bool is_guard = in_header_ && first && name == "ifndef";
      conditions_.push_back({{scopes_.size(), depth_}, trim(text) == "0" || inside_dead(0), is_guard});
    } else if (name.starts_with("el") && !conditions_.empty()) {
      // Each arm may open the same brace.
      scopes_.resize(conditions_.back().start.scopes, scope::type);
      depth_ = conditions_.back().start.depth;
      conditions_.back().dead = inside_dead(1);
    } else if (name == "endif" && !conditions_.empty()) {
      conditions_.pop_back();
    }
  }

  void add(char c) {
    understood_ |= c == ';' || c == '{';
    if (depth_ != 0) {
      if (is_word_part(c)) outline_.runs.back() = true;
      if (c == '{') ++depth_;
      if (c == '}' && --depth_ == 0) close_function();
      return;
    }
    if (c == '{') {
      open();
    } else if (c == '}') {
      if (!scopes_.empty()) scopes_.pop_back();
    } else if (c != ';' || (syntax_ == source_syntax::rust && in_brackets_ != 0)) {  // Rust writes [u8; 4].
      if (head_.empty()) head_line_ = line();
      if (!head_.empty() || !is_blank(c)) head_ += c;
      if (c == '(' || c == '[') ++in_brackets_;
      if ((c == ')' || c == ']') && in_brackets_ != 0) --in_brackets_;
      return;
    }
    head_.clear();
    in_brackets_ = 0;
  }

  scope scope_after(std::string_view head) const {
    const bool in_data = !scopes_.empty() && scopes_.back() == scope::data;
    if (syntax_ == source_syntax::rust) return has_word(head_, " fn ") ? scope::function : scope::type;
    if (syntax_ == source_syntax::go) {
      const bool is_type = head.ends_with("struct") || head.ends_with("interface");
      return has_word(head_, " func ") && (!is_type || first_word(head_) == "func") ? scope::function : scope::data;
    }
    const bool is_lambda =
        contains(head, "[](") || (head.ends_with("[]") && contains(head, "=")) || head.ends_with("->");
    if (is_lambda && !contains(head, "...")) return scope::function;
    if (in_data || head.ends_with("...") || (contains(head, "=") && !has_word(head, " operator "))) return scope::data;
    // An old-style C function, a constructor after its x{1}, or Java's initializer block.
    if (head.empty() || head == "static" || head.starts_with(',')) return scope::function;
    const std::size_t call = head.rfind(')');
    const std::string_view after_call = head.substr(call == std::string_view::npos ? 0 : call);
    if (has_word(after_call, " namespace extern ")) return head.ends_with("namespace") ? scope::type : scope::file;
    if (has_word(after_call, " enum ")) return syntax_ == source_syntax::java ? scope::type : scope::data;
    // In "struct API(x) name", the brackets are those of a macro.
    const bool ends_as_call = after_call == ")" || has_word(after_call, " const noexcept override ");
    if (has_word(ends_as_call ? after_call : head, " class struct union interface ")) return scope::type;
    if (call == std::string_view::npos) return scope::data;
    return has_word(head, " record ") && syntax_ == source_syntax::java ? scope::type : scope::function;
  }

  void open() {
    const std::string head(trim(skeleton_of(head_)));
    const scope opened = scope_after(head);
    if (opened != scope::function) return scopes_.push_back(opened);
    depth_ = 1;
    outline_.runs.back() = true;
    const bool conditional = conditions_.size() > (!conditions_.empty() && conditions_.front().is_guard ? 1U : 0U);
    listed_ =
        syntax_ == source_syntax::c && !conditional && contains(head, "()") && !has_word(head, " constexpr consteval ");
    body_ = {head_.empty() ? line() : head_line_, 0, listed_ && !in_header_ && is_plain_function(head)};
  }

  bool is_plain_function(std::string_view head) const {
    constexpr std::size_t deepest = 16;
    const auto is_open_to_all = [](scope each) { return each == scope::file; };
    if (scopes_.size() > deepest || !std::all_of(scopes_.begin(), scopes_.end(), is_open_to_all)) return false;
    for (std::string_view rest = head_; !rest.empty();) {
      const std::string_view word = take_word(rest);
      const bool is_macro = word.size() > 1 && std::none_of(word.begin(), word.end(), [](char c) { return c >= 'a'; });
      if (is_macro || word.starts_with("__") || is_listed(word, " static inline template auto ")) return false;
    }
    return !contains(head, "[]");
  }

  void close_function() {
    body_.last = line();
    if (listed_) outline_.bodies.push_back(body_);
  }

  source_syntax syntax_;
  bool in_header_;
  code_outline outline_;
  std::vector<scope> scopes_;
  std::vector<condition> conditions_;
  /// The text since the last declaration ended.
  std::string head_;
  std::size_t head_line_ = 0;
  std::size_t in_brackets_ = 0;
  std::size_t depth_ = 0;
  std::size_t directives_ = 0;
  function_body body_;
  bool listed_ = false;
  bool continued_ = false;
  bool understood_ = false;
};

/// For a line out of its context, where the braces do not tell whether it is in a function.
inline bool looks_like_statement(std::string_view line, bool in_header) {
  const bool indented = !line.empty() && is_blank(line.front());
  line = trim(line);
  if (line.starts_with('#')) return false;
  if (is_listed(first_word(line),
                " return if else for while do switch case goto throw break continue let match defer "))
    return true;
  if (!indented) return false;
  const std::string_view start = line.substr(0, line.find_first_of("(="));
  const bool acts = start.size() != line.size() || contains(line, "++") || contains(line, "--") || contains(line, "<<");
  if (!in_header) return acts && !(line.ends_with(',') && !contains(line, "("));
  // In a class, "int size();" and "int n = 0;" have a type first, which "resize(n);" and "n = 0;" have not.
  const bool has_type = contains(trim_end(start.substr(0, start.find_first_of("+-|"))), " ");
  return acts && line.ends_with(';') && !has_type && !line.starts_with('~') && !(line[0] >= 'A' && line[0] <= 'Z');
}

/// For the languages in which any line can run.
inline code_outline outline_script(std::string_view text, const language& written_in) {
  const bool is_javascript = written_in.syntax == source_syntax::javascript;
  code_outline outline;
  std::size_t declaration_depth = 0;
  for (bool decorated = false; !text.empty();) {
    const std::string_view whole = take_until(text, '\n');
    std::string_view line = trim(whole);
    if (is_javascript) consume(line, "export ");
    const auto starts = [&](std::string_view list) { return is_listed(line.substr(0, line.find(' ')), list); };
    const bool declares = declaration_depth != 0 ||
                          (is_javascript && (starts(" import interface type declare ") ||
                                             (whole.starts_with("export ") && starts(" { * ")))) ||
                          (written_in.syntax == source_syntax::java && starts(" import package using "));
    for (const char c : declares ? line : std::string_view()) {
      if (c == '{') ++declaration_depth;
      if (c == '}' && declaration_depth != 0) --declaration_depth;
    }
    // Python measures the definition of a function even if nothing calls it.
    if (written_in.name == "Python" && whole.starts_with("def ") && !decorated) {
      outline.bodies.push_back({outline.runs.size(), outline.runs.size(), true});
    }
    decorated = line.starts_with('@') || line.starts_with(')');
    const bool is_docstring =
        written_in.syntax == source_syntax::hash && (line.starts_with("r\"") || line.starts_with("r'"));
    outline.runs.push_back(!declares && !is_docstring && !first_word(line).empty());
  }
  return outline;
}

/// `text` has its comments and strings blanked. If it is not the `whole` file, it may start inside a function.
inline code_outline outline_code(std::string_view text, std::string_view path, bool whole) {
  const language written_in = language_of(path);
  if (!written_in.braced_functions) return outline_script(text, written_in);
  brace_outliner outliner(written_in.syntax, is_header(path));
  for (std::string_view rest = text; !rest.empty();) outliner.add_line(trim(take_until(rest, '\n')));
  const bool is_riddle = !outliner.understood() && !is_header(path) && written_in.syntax == source_syntax::c;
  code_outline outline = outliner.take();
  if (whole && !is_riddle) return outline;
  outline.bodies.clear();
  for (std::size_t i = 0; !text.empty(); ++i) {
    const std::string_view line = take_until(text, '\n');
    if (is_riddle ? !first_word(line).empty() : looks_like_statement(line, is_header(path))) outline.runs[i] = true;
  }
  return outline;
}

}  // namespace covkit::detail

// Demangles Rust's v0 symbols, such as "_RNvCs2ndz2m94zur_4demo4pick" for demo::pick. The members of the printer are
// named after the productions of the grammar in "v0 Symbol Format", in the rustc book.
//
// The hashes of crates are left out. A symbol that is not valid, nests too deeply or asks for too much gives nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/core/detail/rust_text.hpp>
#include <covkit/core/detail/symbol_cursor.hpp>

namespace covkit::detail::rust {

class v0_printer {
 public:
  /// `symbol` is without its "_R". Each byte of output and each back reference takes one of `most` steps.
  v0_printer(std::string_view symbol, std::size_t most) noexcept : from_(symbol), steps_left_(most) {}

  std::optional<std::string> print() && {
    path(place::value);
    if (is_upper(from_.peek())) skip_path();  // The crate that made this instance.
    const std::optional<std::string_view> suffix = shown_suffix(from_.rest());
    if (!from_.ok() || !suffix) return std::nullopt;
    return std::move(out_ += *suffix);
  }

 private:
  /// Generic arguments follow "::" in a value. Those of a trait object stay open, for its associated types.
  enum class place : std::uint8_t { value, type, trait_object };

  /// Returns whether it left a list of generic arguments open.
  bool path(place where) {
    const symbol_cursor::level deeper(from_);
    const place of_parent = where == place::value ? place::value : place::type;
    bool open = false;
    switch (const char tag = from_.letter()) {
      case 'C':
        numbered("s");
        put(identifier());
        break;
      case 'N': nested_path(of_parent); break;
      case 'M':
      case 'X':
      case 'Y': impl_path(tag); break;
      case 'I':
        path(of_parent);
        put(where == place::value ? "::<" : "<");
        list(", ", [this] { generic_argument(); });
        open = where == place::trait_object;
        if (!open) put(">");
        break;
      case 'B': follow([&] { open = path(where); }); break;
      default: from_.fail();
    }
    return open;
  }

  void skip_path() {
    const bool was_silent = std::exchange(silent_, true);
    path(place::type);
    silent_ = was_silent;
  }

  void nested_path(place where) {
    const char space = from_.letter();
    if (!is_letter(space)) return from_.fail();
    path(where);
    const std::uint64_t number = numbered("s");
    const std::string name = identifier();
    if (is_lower(space)) return put(name.empty() ? "" : "::" + name);
    const std::string kind = space == 'C' ? "closure" : space == 'S' ? "shim" : std::string(1, space);
    put(concat("::{", kind, name.empty() ? "" : ":", name, '#', number, '}'));
  }

  void impl_path(char tag) {
    if (tag != 'Y') {
      numbered("s");
      skip_path();  // The module that holds the impl.
    }
    put("<");
    type();
    if (tag != 'M') {
      put(" as ");
      path(place::type);
    }
    put(">");
  }

  void generic_argument() {
    if (from_.take("L")) return lifetime(base62());
    if (!from_.take("K")) return type();
    const bool needs_braces = from_.next_is_one_of("ATVQ") || (from_.peek() == 'R' && from_.peek(1) != 'e');
    if (needs_braces) put("{");
    constant();
    if (needs_braces) put("}");
  }

  void type() {
    constexpr std::string_view basic[] = {"i8",    "bool", "char", "f64", "str",  "f32",  "",    "u8", "isize",
                                          "usize", "",     "i32",  "u32", "i128", "u128", "_",   "",   "",
                                          "i16",   "u16",  "()",   "...", "",     "i64",  "u64", "!"};
    const symbol_cursor::level deeper(from_);
    if (from_.next_is_one_of("CNMXYI")) return static_cast<void>(path(place::type));
    const char tag = from_.letter();
    if (is_lower(tag) && !basic[tag - 'a'].empty()) return put(basic[tag - 'a']);
    switch (tag) {
      case 'R':
      case 'Q': return reference(tag == 'Q');
      case 'P':
      case 'O': put(tag == 'P' ? "*const " : "*mut "); return type();
      case 'A':
      case 'S': return array(tag == 'A');
      case 'T': return tuple([this] { type(); });
      case 'F': return with_binder([this] { function_signature(); });
      case 'D': return trait_object();
      case 'B': return follow([this] { type(); });
      default: from_.fail();
    }
  }

  void reference(bool is_mutable) {
    put("&");
    if (const std::uint64_t index = from_.take("L") ? base62() : 0; index != 0) {
      lifetime(index);
      put(" ");
    }
    if (is_mutable) put("mut ");
    type();
  }

  void array(bool has_length) {
    put("[");
    type();
    if (has_length) {
      put("; ");
      constant();
    }
    put("]");
  }

  void function_signature() {
    if (from_.take("U")) put("unsafe ");
    if (from_.take("K")) {
      std::string abi = from_.take("C") ? "C" : identifier();
      std::replace(abi.begin(), abi.end(), '_', '-');
      put(concat("extern \"", abi, "\" "));
    }
    put("fn(");
    list(", ", [this] { type(); });
    put(")");
    if (from_.take("u")) return;
    put(" -> ");
    type();
  }

  void trait_object() {
    put("dyn ");
    with_binder([this] { list(" + ", [this] { trait_bound(); }); });
    from_.expect("L");
    if (const std::uint64_t index = base62(); index != 0) {
      put(" + ");
      lifetime(index);
    }
  }

  void trait_bound() {
    bool open = path(place::trait_object);
    while (from_.take("p")) {
      put(std::exchange(open, true) ? ", " : "<");
      put(identifier() + " = ");
      generic_argument();
    }
    if (open) put(">");
  }

  /// Lifetimes are counted from the innermost that is bound. 0 is one that was erased.
  void lifetime(std::uint64_t index) {
    if (index == 0 || silent_) return put("'_");
    if (index > bound_lifetimes_) return from_.fail();
    const std::uint64_t depth = bound_lifetimes_ - index;
    put(depth <= 'z' - 'a' ? concat('\'', static_cast<char>('a' + depth)) : concat("'_", depth));
  }

  template <class Body>
  void with_binder(const Body& body) {
    const std::uint64_t outer = bound_lifetimes_;
    const std::uint64_t count = numbered("G");
    for (std::uint64_t i = 0; i < count && from_.ok(); ++i) {
      put(i == 0 ? "for<" : ", ");
      ++bound_lifetimes_;
      lifetime(1);
    }
    if (count != 0) put("> ");
    body();
    bound_lifetimes_ = outer;
  }

  void constant() {
    const symbol_cursor::level deeper(from_);
    if (from_.next_is_one_of("ahijlmnostxybc")) return scalar(from_.letter());
    if (from_.take("Re")) return string_literal();
    switch (const char tag = from_.letter()) {
      case 'p': return put("_");
      case 'e': put("*"); return string_literal();
      case 'R':
      case 'Q': put(tag == 'R' ? "&" : "&mut "); return constant();
      case 'A':
        put("[");
        list(", ", [this] { constant(); });
        return put("]");
      case 'T': return tuple([this] { constant(); });
      case 'V': path(place::value); return fields();
      case 'B': return follow([this] { constant(); });
      default: from_.fail();
    }
  }

  void fields() {
    if (from_.take("U")) return;
    const bool named = from_.take("S");
    if (!named) from_.expect("T");
    put(named ? " { " : "(");
    list(", ", [&] {
      if (named) {
        numbered("s");
        put(identifier() + ": ");
      }
      constant();
    });
    put(named ? " }" : ")");
  }

  void scalar(char tag) {
    if (from_.take("n")) put("-");
    const std::string_view digits = hex_digits();
    const std::optional<std::uint64_t> value = digits.empty() ? 0 : parse_number(digits, 16);
    if (!value) return put(concat("0x", digits));
    if (tag == 'b') return *value > 1 ? from_.fail() : put(*value != 0 ? "true" : "false");
    if (tag != 'c') return put(concat(*value));
    put(concat('\'', escaped(*value, '\''), '\''));
  }

  void string_literal() {
    constexpr std::uint64_t last_ascii = 0x7f;
    put("\"");
    for (std::string_view digits = hex_digits(); !digits.empty(); digits.remove_prefix(2)) {
      if (digits.size() < 2) return from_.fail();
      const std::uint64_t byte = parse_number(digits.substr(0, 2), 16).value_or(0);
      put(byte > last_ascii ? std::string(1, static_cast<char>(byte)) : escaped(byte, '"'));
    }
    put("\"");
  }

  template <class Item>
  std::size_t list(std::string_view separator, const Item& item) {
    std::size_t count = 0;
    for (; from_.more(); ++count) {
      if (count != 0) put(separator);
      item();
    }
    return count;
  }

  template <class Item>
  void tuple(const Item& item) {
    put("(");
    put(list(", ", item) == 1 ? ",)" : ")");
  }

  /// A back reference is an earlier position in the symbol, which is read again.
  template <class Item>
  void follow(const Item& item) {
    const std::size_t tag_at = from_.position() - 1;
    const std::uint64_t target = base62();
    if (target >= tag_at) return from_.fail();
    if (silent_) return;
    const std::size_t resume = from_.position();
    from_.seek(static_cast<std::size_t>(target));
    item();
    spend(1);
    from_.seek(resume);
  }

  std::string identifier() {
    const bool encoded = from_.take("u");
    const std::size_t size = from_.take("0") ? 0 : from_.decimal();
    from_.take("_");
    const std::string_view text = from_.bytes(size);
    std::optional<std::string> name = encoded ? decode_punycode(text) : std::string(text);
    if (!name) from_.fail();
    return std::move(name).value_or("");
  }

  std::string_view hex_digits() noexcept {
    const std::string_view digits = from_.bytes(from_.rest().find_first_not_of("0123456789abcdef"));
    from_.expect("_");
    spend(digits.size());
    return digits;
  }

  /// "_" is 0, and other numbers are one more than their digits say.
  std::uint64_t base62() noexcept {
    constexpr std::string_view alphabet = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    constexpr std::size_t most_digits = 11;
    std::uint64_t value = 0;
    std::size_t count = 0;
    for (; from_.more("_"); ++count) {
      const std::size_t digit = alphabet.find(from_.letter());
      if (digit == std::string_view::npos || count == most_digits) from_.fail();
      value = value * alphabet.size() + digit;
    }
    return count == 0 ? 0 : value + 1;
  }

  /// A number that may be absent, which counts as 0.
  std::uint64_t numbered(std::string_view tag) noexcept { return from_.take(tag) ? base62() + 1 : 0; }

  void spend(std::size_t steps) noexcept {
    if (steps > steps_left_) return from_.fail();
    steps_left_ -= steps;
  }

  void put(std::string_view text) {
    spend(text.empty() ? 1 : text.size());
    if (!silent_ && from_.ok()) out_ += text;
  }

  symbol_cursor from_;
  std::size_t steps_left_;
  std::string out_;
  std::uint64_t bound_lifetimes_ = 0;
  /// Set for the parts of a symbol that only make it unique.
  bool silent_ = false;
};

/// The result has at most `most` bytes, apart from the symbol's suffix, and takes time in proportion to that.
inline std::optional<std::string> demangle_v0(std::string_view symbol, std::size_t most) {
  if (!consume(symbol, "_R")) return std::nullopt;
  return v0_printer(symbol, most).print();
}

}  // namespace covkit::detail::rust

// Saves and shared libraries match types by name, so a name must not depend on the compiler:
//   g++    std::vector<long unsigned int, std::allocator<long unsigned int> >
//   MSVC   class std::vector<unsigned long,class std::allocator<unsigned long> >
// both become std::vector<unsigned long>.
#include "base/lists.hpp"
#include "game/reflect/inline_namespaces.hpp"
#include "game/reflect/signature_text.hpp"

#include <algorithm>
#include <charconv>
#include <initializer_list>
#include <mutex>

namespace vitrine::reflect {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

bool starts_with_one_of(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::any_of(starts.begin(), starts.end(),
                     [&](std::string_view start) { return text.starts_with(start); });
}

bool is_integer_word(std::string_view word) {
  return is_one_of(word, {"signed", "unsigned", "short", "long", "int", "char", "__int64"});
}

// What the standard library's templates take when nothing else is given.
bool is_default_argument(const std::string& owner, const std::vector<std::string>& arguments) {
  const std::string& last = arguments.back();
  const std::string& first = arguments.front();
  if (last == "std::allocator<std::pair<const " + first + ", " + arguments[1] + ">>") return true;
  if (owner == "std::queue" || owner == "std::stack") return last == "std::deque<" + first + ">";
  if (owner == "std::priority_queue" && last == "std::vector<" + first + ">") return true;
  if (owner == "std::span") return is_one_of(last, {"18446744073709551615", "4294967295", "-1"});
  if (owner == "std::chrono::duration") return last == "std::ratio<1>";
  if (owner == "std::ratio") return last == "1";
  if (is_one_of(owner, {"std::pair", "std::tuple", "std::variant"})) return false;
  for (const char* helper :
       {"allocator", "char_traits", "less", "hash", "equal_to", "default_delete"}) {
    if (last == std::string("std::") + helper + "<" + first + ">") return true;
  }
  return false;
}

std::string joined(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text.append(text.empty() ? "" : ", ").append(item);
  return text;
}

std::string with_arguments(std::string_view owner, const std::vector<std::string>& arguments) {
  return std::string(owner) + "<" + joined(arguments) + ">";
}

// Clang prints a std::uint8_t as it does a char, so both become numbers.
std::string number_of_character(std::string_view letters) {
  constexpr std::string_view escapes = "abtnvfr";  // 7 to 13
  std::uint64_t value = letters.empty() ? 0 : static_cast<unsigned char>(letters.back());
  if (letters.size() > 1 && letters[0] == '\\') {
    const bool is_hex = letters[1] == 'x';
    if (const std::size_t at = escapes.find(letters[1]); at != escapes.npos) value = 7 + at;
    std::from_chars(letters.data() + (is_hex ? 2 : 1), letters.data() + letters.size(), value,
                    is_hex ? 16 : 8);
  }
  return std::to_string(value & 0xFF);
}

struct KnownDefaults {
  std::mutex mutex;
  DefaultArguments all;
};

// Never destroyed: the destructor of a global may still load a file.
KnownDefaults& known_defaults() {
  static auto* const known = new KnownDefaults;
  return *known;
}

// Reads one type or template argument from left to right, and writes its normal form.
class NameWriter {
 public:
  NameWriter(std::string_view text, const DefaultArguments& defaults)
      : rest_(text), defaults_(defaults) {}

  std::string write() {
    while (!rest_.empty()) step();
    return std::move(out_);
  }

 private:
  void step() {
    const char c = rest_.front();
    if (is_identifier_character(c)) {
      word();
    } else if (c == '`' || c == '\'') {
      quoted();
    } else if (c == '<' || c == '(' || c == '{' || c == '[') {
      group();
    } else {
      if (c != ' ') out_ += c;
      rest_.remove_prefix(1);
    }
  }

  std::string_view next_word() {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    const auto end = std::find_if_not(rest_.begin(), rest_.end(), is_identifier_character);
    return rest_.substr(0, static_cast<std::size_t>(end - rest_.begin()));
  }

  bool skip(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  void append_name(std::string_view name) {
    if (!out_.ends_with("::")) {
      const char before = out_.empty() ? ' ' : out_.back();
      if (is_identifier_character(before) || before == '>' || before == '*' || before == ')') {
        out_ += ' ';
      }
      name_start_ = out_.size();
    }
    out_ += name;
  }

  void word() {
    std::string_view name = next_word();
    if (is_integer_word(name)) return integer();
    rest_.remove_prefix(name.size());
    if (is_one_of(name, {"class", "struct", "union", "enum", "__ptr64", "__cdecl"})) return;
    if (is_one_of(name, {"__cxx11", "__1", "__ndk1", "_V2", "__debug", "__fs"}) && skip("::"))
      return;
    if (is_one_of(name, {"const", "volatile"})) return qualifier(name);
    if (name == "operator") skip_operator_symbol();
    if (!is_identifier(name)) name = name.substr(0, name.find_last_not_of("uUlL") + 1);
    append_name(name);
  }

  void integer() {
    std::vector<std::string_view> words;
    for (std::string_view name; is_integer_word(name = next_word()); skip(name)) {
      words.push_back(name);
    }
    const auto count = [&](std::string_view name) {
      return std::count(words.begin(), words.end(), name);
    };
    if (count("unsigned")) append_name("unsigned");
    if (count("signed") && count("char")) append_name("signed");
    if (count("char")) return append_name("char");
    if (count("short")) return append_name("short");
    if (count("long") == 2 || count("__int64")) return append_name("long long");
    if (count("long")) return append_name("long");
    if (next_word() != "__int128") append_name("int");
  }

  // "int const" becomes "const int"; "int* const" stays.
  void qualifier(std::string_view name) {
    if (out_.empty() || out_.ends_with('*') || out_.ends_with(')') || out_.ends_with("const")) {
      append_name(name);
    } else {
      out_.insert(0, std::string(name) + ' ');
      name_start_ += name.size() + 1;
    }
  }

  void quoted() {
    const std::size_t from = rest_.starts_with("'\\") ? 3 : 2;
    const std::size_t length = std::min(rest_.find('\'', from), rest_.size() - 1) + 1;
    const std::string_view text = rest_.substr(0, length);
    rest_.remove_prefix(length);
    if (text.starts_with('\'')) {
      out_ += number_of_character(text.substr(1, length - std::min<std::size_t>(length, 2)));
    } else if (text.starts_with("`anonymous")) {
      append_name("(anonymous)");
    } else if (skip("::") && out_.ends_with("::")) {
      out_.resize(name_start_);
    }
  }

  void skip_operator_symbol() {
    skip("()");
    rest_.remove_prefix(std::min(rest_.find('('), rest_.size()));
  }

  // Clang does not print the function around a local type, so no name has it.
  bool leave_function() {
    const std::string_view start = rest_;
    while (skip(" const") || skip(" volatile") || skip(" mutable") || skip(" &") || skip("&")) {
    }
    if (!skip("::")) {
      rest_ = start;
      return false;
    }
    out_.resize(std::min(name_start_, out_.size()));
    if (out_.ends_with(' ')) out_.pop_back();
    return true;
  }

  void group() {
    const std::size_t close = find_outside_brackets(rest_, 1, "");
    const std::string_view text = rest_.substr(0, close + 1);
    rest_.remove_prefix(text.size());
    if (is_one_of(text, {"{anonymous}", "<unnamed>", "(anonymous namespace)", "(anonymous)"}))
      return append_name("(anonymous)");
    // The cast in "(Mode)7", which clang leaves out.
    if (text.front() == '(' && out_.empty() && rest_.find_first_of("-'0123456789") == 0) return;
    if (starts_with_one_of(text, {"<lambda(", "<lambda_", "(lambda at "})) {
      if (out_.ends_with("::")) out_.resize(name_start_);
      if (!leave_function()) append_name("(lambda)");
    } else if (starts_with_one_of(text, {"<unnamed ", "<unnamed-", "(unnamed ", "(anonymous "})) {
      append_name("(unnamed)");
    } else if (text.front() != '(' || !leave_function()) {
      list(text);
    }
  }

  void list(std::string_view text) {
    std::vector<std::string> items = mapped(split_list(text.substr(1)), [&](std::string_view item) {
      return normalize_type_name(item, defaults_);
    });
    const std::string owner = out_.substr(std::min(name_start_, out_.size()));
    if (text.front() == '(' && joined(items) == "void") items.clear();
    if (text.front() == '<' && owner.starts_with("std::")) {
      while (items.size() > 1 && is_default_argument(owner, items)) items.pop_back();
      if (is_one_of(owner, {"std::less", "std::greater", "std::equal_to", "std::owner_less"}))
        std::erase(items, "void");
      if (owner.starts_with("std::basic_string") && shorten_string(owner, joined(items))) return;
    }
    while (text.front() == '<' && !items.empty() &&
           contains(defaults_, with_arguments(owner, items)))
      items.pop_back();
    out_.append(1, text.front()).append(joined(items)).append(1, text.back());
  }

  // std::basic_string<wchar_t> is std::wstring, and so on.
  bool shorten_string(std::string_view owner, std::string_view character) {
    constexpr std::pair<std::string_view, std::string_view> prefixes[] = {{"char", ""},
                                                                          {"wchar_t", "w"},
                                                                          {"char8_t", "u8"},
                                                                          {"char16_t", "u16"},
                                                                          {"char32_t", "u32"}};
    for (const auto& [type, prefix] : prefixes) {
      if (character != type) continue;
      out_.resize(name_start_);
      out_.append("std::").append(prefix).append(owner.substr(sizeof("std::basic_") - 1));
      return true;
    }
    return false;
  }

  std::string_view rest_;
  const DefaultArguments& defaults_;
  std::string out_;
  std::size_t name_start_ = 0;  // Where the qualified name at the end of out_ begins.
};

}  // namespace

std::string normalize_type_name(std::string_view name, const DefaultArguments& defaults) {
  return NameWriter(name, defaults).write();
}

void add_default_arguments(DefaultArguments& defaults, std::string_view type, std::size_t before,
                           const std::vector<std::string_view>& values, std::size_t needed) {
  const std::string normal = normalize_type_name(type, defaults);
  const std::string_view name = normal;
  std::size_t open = name.size();
  for (std::size_t at = 0; (at = find_outside_brackets(name, at, "<")) < name.size();) {
    open = at;
    at = find_outside_brackets(name, at + 1, "") + 1;
  }
  if (open == name.size()) return;
  std::vector<std::string> arguments =
      mapped<std::string>(split_list(name.substr(open + 1)), std::identity{});
  if (arguments.size() < before) return;
  arguments.resize(before);
  const std::lock_guard lock(known_defaults().mutex);
  for (const std::string_view value : values) {
    arguments.push_back(normalize_type_name(value, defaults));
    if (arguments.size() <= before + needed) continue;
    defaults.push_back(with_arguments(name.substr(0, open), arguments));
    if (!contains(known_defaults().all, defaults.back()))
      known_defaults().all.push_back(defaults.back());
  }
}

bool is_same_type_name(std::string_view first, std::string_view second) {
  if (first == second) return true;
  const std::string full[] = {with_known_inline_namespaces(first),
                              with_known_inline_namespaces(second)};
  first = full[0];
  second = full[1];
  if (first == second) return true;
  const std::size_t open = first.find('<');
  if (open == first.npos || !second.starts_with(first.substr(0, open + 1))) return false;
  // A file's names may be anything, and each bracket takes a call.
  constexpr std::size_t longest = 4096;
  constexpr std::ptrdiff_t most_brackets = 64;
  for (const std::string_view name : {first, second}) {
    const auto opens = [](char c) { return c == '<' || c == '(' || c == '[' || c == '{'; };
    if (name.size() > longest || std::ranges::count_if(name, opens) > most_brackets) return false;
  }
  const std::lock_guard lock(known_defaults().mutex);
  const DefaultArguments& defaults = known_defaults().all;
  return normalize_type_name(first, defaults) == normalize_type_name(second, defaults);
}

bool lacks_only_last_arguments(std::string_view name, std::string_view full) {
  while (true) {
    const auto same =
        static_cast<std::size_t>(std::ranges::mismatch(name, full).in1 - name.begin());
    name.remove_prefix(same);
    full.remove_prefix(same);
    if (!name.starts_with('>') || !full.starts_with(',')) return name.empty() && full.empty();
    full.remove_prefix(find_outside_brackets(full, 0, ""));
  }
}

std::string name_as_identifier(std::string_view name) {
  for (std::size_t at; (at = find_outside_brackets(name, 0, ":")) + 2 < name.size();)
    name.remove_prefix(at + 2);
  // std::int64_t is a long on one system, and a long long on another.
  std::string word = with_long_spelled(name.substr(0, name.find('<')), "long");
  std::ranges::replace_if(
      word, [](char c) { return !is_identifier_character(c); }, '_');
  return word;
}

std::string whole_name_as_identifier(std::string_view name) {
  const std::string portable = with_long_spelled(name, "long");
  std::string word;
  for (std::string_view rest = portable; !rest.empty();) {
    const auto length = static_cast<std::size_t>(
        std::ranges::find_if_not(rest, is_identifier_character) - rest.begin());
    if (length != 0 && !rest.starts_with("std::"))
      word.append(word.empty() ? "" : "_").append(rest.substr(0, length));
    rest.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return word;
}

std::string with_long_spelled(std::string_view name, std::string_view spelling) {
  const auto first_word = [](std::string_view text) {
    const auto end = std::find_if_not(text.begin(), text.end(), is_identifier_character);
    return text.substr(0, static_cast<std::size_t>(end - text.begin()));
  };
  std::string result;
  while (!name.empty()) {
    std::string_view piece = name.substr(0, std::max<std::size_t>(first_word(name).size(), 1));
    const std::string_view next = name.starts_with("long ") ? first_word(name.substr(5)) : "";
    const bool is_integer = piece == "long" && next != "double";
    if (next == "long") piece = name.substr(0, 9);
    result += is_integer ? spelling : piece;
    name.remove_prefix(piece.size());
  }
  return result;
}

}  // namespace vitrine::reflect

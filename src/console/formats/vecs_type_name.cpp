// The Itanium ABI's mangling of types. The system's demangler would not do: Windows has none for
// these names, and it is not made for names that come from a file.
#include "console/formats/vecs_type_name.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "base/letters.hpp"
#include "game/reflect/signature_text.hpp"

namespace vitrine::formats {
namespace {

constexpr std::size_t max_type_name_size = 4096;
constexpr int max_type_name_depth = 48;

struct Abbreviation {
  std::string_view code;
  std::string_view name;
};

constexpr Abbreviation builtin_types[] = {{"v", "void"},
                                          {"w", "wchar_t"},
                                          {"b", "bool"},
                                          {"c", "char"},
                                          {"a", "signed char"},
                                          {"h", "unsigned char"},
                                          {"s", "short"},
                                          {"t", "unsigned short"},
                                          {"i", "int"},
                                          {"j", "unsigned int"},
                                          {"l", "long"},
                                          {"m", "unsigned long"},
                                          {"x", "long long"},
                                          {"y", "unsigned long long"},
                                          {"n", "__int128"},
                                          {"o", "unsigned __int128"},
                                          {"f", "float"},
                                          {"d", "double"},
                                          {"e", "long double"},
                                          {"g", "__float128"},
                                          {"z", "..."},
                                          {"Ds", "char16_t"},
                                          {"Di", "char32_t"},
                                          {"Du", "char8_t"},
                                          {"Dn", "std::nullptr_t"}};

constexpr Abbreviation standard_names[] = {{"Sa", "std::allocator"}, {"Sb", "std::basic_string"},
                                           {"Ss", "std::string"},    {"Si", "std::istream"},
                                           {"So", "std::ostream"},   {"Sd", "std::iostream"}};

constexpr Abbreviation type_suffixes[] = {{"P", "*"},      {"R", "&"},
                                          {"O", "&&"},     {"VK", " const volatile"},
                                          {"K", " const"}, {"V", " volatile"}};

class TypeDemangler {
 public:
  explicit TypeDemangler(std::string_view mangled) : rest_(mangled) {}

  std::optional<std::string> demangle() {
    std::string text = type();
    if (failed_ || !rest_.empty()) return std::nullopt;
    return text;
  }

 private:
  struct Level {
    explicit Level(TypeDemangler& of) : depth(++of.depth_) {
      if (depth > max_type_name_depth) of.fail();
    }
    ~Level() { --depth; }
    int& depth;
  };

  std::string fail() {
    failed_ = true;
    rest_ = {};
    return {};
  }

  [[nodiscard]] bool next_is_digit() const { return !rest_.empty() && text::is_digit(rest_[0]); }
  bool skip(std::string_view code) {
    if (!rest_.starts_with(code)) return false;
    rest_.remove_prefix(code.size());
    return true;
  }
  // Whether a list that ends in E goes on.
  bool more() { return !failed_ && !skip("E"); }

  template <std::size_t Count>
  std::optional<std::string> abbreviation(const Abbreviation (&table)[Count]) {
    for (const Abbreviation& entry : table) {
      if (skip(entry.code)) return std::string(entry.name);
    }
    return std::nullopt;
  }

  std::string digits() {
    std::string text;
    for (; next_is_digit(); rest_.remove_prefix(1)) text += rest_[0];
    return text;
  }

  // Later parts of the name refer to this one by its number.
  std::string remember(std::string text) {
    if (text.size() > max_type_name_size) return fail();
    return seen_.emplace_back(std::move(text));
  }

  // "_" is the first, "0_" the second, and so on in base 36.
  std::string earlier(const std::vector<std::string>& list) {
    std::size_t index = 0;
    if (!skip("_")) {
      for (; !skip("_"); rest_.remove_prefix(1)) {
        const std::size_t digit =
            std::string_view("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ").find(rest_.substr(0, 1));
        if (rest_.empty() || digit == rest_.npos || index > list.size()) return fail();
        index = index * 36 + digit;
      }
      ++index;
    }
    return index < list.size() ? list[index] : fail();
  }

  std::string type() {
    const Level level(*this);
    if (auto builtin = abbreviation(builtin_types)) return *builtin;
    if (const auto suffix = abbreviation(type_suffixes)) return remember(type() + *suffix);
    if (skip("A")) {
      const std::string bound = "[" + digits() + "]";
      std::string element = skip("_") ? type() : fail();
      const std::size_t bounds = element.find('[', element.rfind('>') + 1);
      return remember(element.insert(std::min(bounds, element.size()), bound));
    }
    if (skip("F")) {
      const std::string result = type();
      return remember(result + "(" + parameters() + ")");
    }
    if (skip("T")) return remember(earlier(function_arguments_));
    if (skip("Dp")) return remember(type());
    const bool is_substitution = rest_.starts_with('S') && !rest_.starts_with("St");
    if (!is_substitution) return remember(name());
    const std::string known = substitution();
    return rest_.starts_with('I') ? remember(known + template_arguments()) : known;
  }

  std::string substitution() {
    if (auto standard = abbreviation(standard_names)) return *standard;
    return skip("S") ? earlier(seen_) : fail();
  }

  std::string name() {
    const Level level(*this);
    if (skip("N")) return nested_name();
    if (skip("Z")) return local_name();
    std::string text = skip("St") ? "std::" : "";
    text += simple_name();
    if (!rest_.starts_with('I')) return text;
    remember(text);
    return text + template_arguments();
  }

  std::string nested_name() {
    while (skip("K") || skip("V") || skip("R") || skip("O")) {
    }
    std::string text = skip("St") ? "std" : rest_.starts_with('S') ? substitution() : "";
    while (more()) {
      text += rest_.starts_with('I') ? template_arguments()
                                     : (text.empty() ? "" : "::") + simple_name();
      skip("M");
      if (!rest_.starts_with('E')) remember(text);
    }
    return text;
  }

  // The function around a local type is read, since later parts count on it, but not shown.
  std::string local_name() {
    name();
    function_arguments_ = last_arguments_;
    parameters();
    std::string text = name();
    if (skip("__")) {
      digits();
      skip("_");
    } else if (skip("_")) {
      rest_.remove_prefix(next_is_digit() ? 1 : 0);
    }
    return text;
  }

  std::string simple_name() {
    std::string text;
    skip("L");
    if (next_is_digit()) {
      text = identifier();
    } else if (const bool is_lambda = skip("Ul"); is_lambda || skip("Ut")) {
      if (is_lambda) parameters();
      digits();
      text = !skip("_") ? fail() : is_lambda ? "(lambda)" : "(unnamed)";
    } else if (rest_.size() >= 2 && depth_ > 2) {
      rest_.remove_prefix(2);  // A constructor or an operator, which only local types are within.
    } else {
      return fail();
    }
    while (skip("B")) identifier();
    return text;
  }

  std::string identifier() {
    const std::string length = digits();
    if (length.empty() || length.size() > 4 || std::stoul(length) > rest_.size()) return fail();
    const std::string_view text = rest_.substr(0, std::stoul(length));
    rest_.remove_prefix(text.size());
    return std::string(text.starts_with("_GLOBAL__N") ? "(anonymous namespace)" : text);
  }

  template <class Read>
  std::string list(Read read, std::vector<std::string>* items = nullptr) {
    std::string text;
    while (more()) {
      const std::string item = read();
      text += text.empty() || item.empty() ? item : ", " + item;
      if (items != nullptr) items->push_back(item);
      if (text.size() > max_type_name_size) return fail();
    }
    return text;
  }

  std::string parameters() {
    return list([&] { return type(); });
  }

  std::string template_arguments() {
    skip("I");
    std::vector<std::string> items;
    const std::string text = list([&] { return template_argument(); }, &items);
    last_arguments_ = std::move(items);
    return "<" + text + ">";
  }

  std::string template_argument() {
    const Level level(*this);
    if (skip("J")) return list([&] { return template_argument(); });
    if (!skip("L")) return type();
    const std::string of = type();
    std::string value = skip("n") ? "-" : "";
    value += digits();
    if (!skip("E")) return fail();
    return of != "bool" ? value : value == "0" ? "false" : "true";
  }

  std::string_view rest_;
  std::vector<std::string> seen_;
  std::vector<std::string> last_arguments_;
  std::vector<std::string> function_arguments_;
  int depth_ = 0;
  bool failed_ = false;
};

// The normaliser is made for what compilers print, so it gets nothing wild.
bool is_tame_type_name(std::string_view name) {
  int depth = 0;
  for (const char c : name) {
    if (std::string_view("<([{").find(c) != name.npos) ++depth;
    if (std::string_view(">)]}").find(c) != name.npos) --depth;
    if (depth < 0 || depth > max_type_name_depth) return false;
  }
  return depth == 0 && name.size() <= max_type_name_size;
}

}  // namespace

std::string readable_type_name(std::string_view typeid_name) {
  if (typeid_name.size() > max_type_name_size) return std::string(typeid_name);
  std::string name = TypeDemangler(typeid_name).demangle().value_or(std::string(typeid_name));
  const bool is_one_word = std::all_of(name.begin(), name.end(), reflect::is_identifier_character);
  if ((is_one_word && name != "__int64") || !is_tame_type_name(name)) return name;
  const std::string normal = reflect::normalize_type_name(name);
  return normal.empty() ? name : normal;
}

}  // namespace vitrine::formats

#include "console/query/contrast.hpp"

#include <algorithm>
#include <set>

#include "base/text/text.hpp"
#include "console/query/keys.hpp"
#include "console/query/names.hpp"
#include "console/query/value_text.hpp"

namespace vitrine::analysis {
namespace {

using Texts = std::pair<std::string, std::string>;

// Moves both on to their first parts that differ, and adds that step to `where`. It does not go
// back to a shared object that it has `entered`.
bool enter_difference(Value& before, Value& after, ValueComparer& values,
                      std::set<std::pair<std::uint64_t, std::uint64_t>>& entered,
                      std::string& where) {
  if (after.identity() != 0) entered.emplace(before.identity(), after.identity());
  before = resolved(before);
  after = resolved(after);
  if (before.kind() != after.kind()) return false;
  const SchemaType& type = after.type();
  const bool by_name = type.kind == Kind::structure;
  for (std::uint32_t i = 0; i < after.child_count(); ++i) {
    const std::optional<std::uint32_t> old =
        by_name ? find_member(before.type(), type.fields[i].name) : i;
    Value was = old ? before.child(*old) : Value();
    Value is = after.child(i);
    if (!was || values.same(was, is)) continue;
    if (is.identity() != 0 && entered.contains({was.identity(), is.identity()})) continue;
    if (by_name) {
      where += (where.empty() ? "" : ".") + spell_member(type.fields[i].name);
    } else if (is_map(type.form) && is_map(before.type().form) &&
               same_value(was.child(0), is.child(0))) {
      where += key_suffix(is.child(0));
      was = was.child(1);
      is = is.child(1);
    } else if (!holds_one_or_none(type)) {
      where += element_text(i);
    }
    before = was;
    after = is;
    return true;
  }
  return false;
}

// From a little before the first byte that differs.
Texts from_mismatch(const std::string& first, const std::string& second) {
  constexpr std::size_t context = 24;
  const auto same =
      static_cast<std::size_t>(std::ranges::mismatch(first, second).in1 - first.begin());
  std::size_t start = same - std::min(same, context);
  while (start != 0 && (static_cast<unsigned char>(first[start]) & 0xC0) == 0x80) --start;
  const auto rest = [&](const std::string& whole) {
    std::string part = (start == 0 ? "" : "…") + whole.substr(start);
    text::shorten(part, cell_text_limit);
    return part;
  };
  return {rest(first), rest(second)};
}

// Of two values that look alike, and have no common part that differs.
Texts contrast_wholes(Value before, Value after, const std::string& shown) {
  const auto noted = [&](const auto& note) {
    return Texts{shown + " (" + note(before) + ')', shown + " (" + note(after) + ')'};
  };
  if (is_list(before.kind()) && is_list(after.kind()) && before.length() != after.length()) {
    return noted([](Value list) {
      return is_bit_set(list.schema(), list.type())
                 ? "of " + text::counted(list.length(), "bit", "bits")
                 : text::counted(list.length(), "element", "elements");
    });
  }
  const Texts whole{value_text(before, no_text_limit), value_text(after, no_text_limit)};
  if (whole.first != whole.second) return from_mismatch(whole.first, whole.second);
  return noted([](Value value) { return text::printable(value.type().name); });
}

}  // namespace

std::string without_middle(const std::string& path) {
  constexpr std::size_t kept = 500;
  if (path.size() < 3 * kept) return path;
  const std::size_t head = path.find('.', kept);
  const std::size_t tail = path.rfind('.', path.size() - kept);
  if (head >= tail || tail == std::string::npos) return path;
  const std::string start = path.substr(0, head);
  return start + (start.ends_with("…") ? "" : "…") + path.substr(tail);
}

Texts contrasting_texts(Value before, Value after, double tolerance) {
  std::string where;
  Texts texts;
  ValueComparer values(tolerance);
  std::set<std::pair<std::uint64_t, std::uint64_t>> entered;
  do {
    texts = {value_text(before), value_text(after)};
  } while (texts.first == texts.second && enter_difference(before, after, values, entered, where));
  if (texts.first == texts.second) texts = contrast_wholes(before, after, texts.first);
  if (where.empty()) return texts;
  where = without_middle(where);
  return {"… " + where + ": " + texts.first, "… " + where + ": " + texts.second};
}

}  // namespace vitrine::analysis

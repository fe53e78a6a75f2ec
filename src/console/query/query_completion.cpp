// Completion looks only at the tokens just before the cursor, so it works in a query that is
// unfinished or wrong elsewhere.
#include <algorithm>

#include "base/text/text.hpp"
#include "console/query/marks.hpp"
#include "console/query/names.hpp"
#include "console/query/query.hpp"
#include "console/query/query_comparison.hpp"
#include "console/query/query_path.hpp"

namespace vitrine::analysis {
namespace {

using Items = std::vector<Completion>;

// What the path that `tokens` end with names, if they end with one.
std::optional<Subject> path_before(const View& view, std::span<const Token> tokens) {
  std::size_t first = tokens.size();
  for (; first > 0; --first) {
    const Token& token = tokens[first - 1];
    const bool is_index = first >= 2 && tokens[first - 2].is("[");
    if (token.sort != Token::Sort::name && !token.is(".") && !token.is("[") && !token.is("]") &&
        !is_index) {
      break;
    }
  }
  std::vector<Token> path(tokens.begin() + static_cast<std::ptrdiff_t>(first), tokens.end());
  path.emplace_back();
  try {
    TokenCursor cursor(path);
    const Subject subject = read_path(view, cursor);
    if (subject.is_size() || cursor.peek().sort != Token::Sort::end) return std::nullopt;
    const Subject held = subject.through_optionals();
    return is_owning_pointer(held.type()->form) ? held.child(0) : held;
  } catch (const QueryError&) {
    return std::nullopt;
  }
}

void add_members(const Schema& schema, const SchemaType& type, Items& items) {
  for (const SchemaField& field : type.fields) {
    items.push_back({spell_member(field.name), text::printable(schema.types[field.type].name)});
  }
  if (type.kind == Kind::string || type.kind == Kind::vector) items.push_back({"size", "length"});
}

void add_values(const SchemaType& type, Items& items) {
  for (const SchemaEnumerator& enumerator : type.enumerators) {
    items.push_back({spell_member(enumerator.name), text::printable(type.name)});
  }
  if (type.kind == Kind::boolean) items = {{"true", "bool"}, {"false", "bool"}};
  if (type.kind == Kind::entity) items.push_back({"none", "no entity"});
}

template <class Wanted>
void add_components(const View& view, Items& items, const Wanted& wanted) {
  const auto start = static_cast<std::ptrdiff_t>(items.size());
  const std::vector<std::size_t> counts = counts_without_prefabs(view);
  for (ComponentIndex i = 0; i < view.schema().components.size(); ++i) {
    const SchemaComponent& component = view.schema().components[i];
    if (is_global(component.role) || view.relation_of(i) != i || !wanted(component.role)) continue;
    items.push_back({view.whole(i).name, is_relation(component.role)
                                             ? "relation"
                                             : text::counted(counts[i], "entity", "entities")});
  }
  std::sort(items.begin() + start, items.end(), [](const Completion& a, const Completion& b) {
    return text::lower_case(a.text) < text::lower_case(b.text);
  });
}

Items arguments_of(const View& view, const Token& function) {
  Items items;
  if (function.value == "tag") {
    add_components(view, items, [](Role role) { return role == Role::tag; });
    for (Completion& item : items) item.text = item.text.substr(4, item.text.size() - 5);
  } else {
    add_components(view, items, is_relation);
  }
  return items;
}

Items candidates_after(const View& view, std::span<const Token> before) {
  Items items;
  const Token last = before.empty() ? Token{} : before.back();
  if (!before.empty()) before = before.first(before.size() - 1);
  if (last.is(".") || comparator_of(last)) {
    const std::optional<Subject> field = path_before(view, before);
    if (field && last.is(".")) add_members(view.schema(), *field->type(), items);
    if (field && !last.is(".")) add_values(*field->single_value().type(), items);
    if (!last.is("."))
      add_components(view, items, [](Role role) { return role == Role::component; });
    return items;
  }
  if (last.is("(") && !before.empty() &&
      (before.back().is_word("tag") || before.back().is_word("target_of"))) {
    return arguments_of(view, before.back());
  }
  const bool starts_term = last.sort == Token::Sort::end || last.is("(") || last.is(",") ||
                           last.is("!") || last.is("||") || last.is("&&");
  if (!starts_term) return items;
  add_components(view, items, [](Role) { return true; });
  items.insert(items.end(), {{"tag(", "has a run-time tag"},
                             {"isnan(", "is not a number"},
                             {"isinf(", "is infinite"},
                             {"isfinite(", "is neither NaN nor infinite"},
                             {"target_of(", "is the target of a relation"}});
  return items;
}

}  // namespace

Completions complete_query(const View& view, std::string_view text, std::size_t cursor) {
  cursor = std::min(cursor, text.size());
  std::vector<Token> tokens = split_query(text.substr(0, cursor));
  tokens.pop_back();
  Completions result{.offset = cursor};
  std::string typed;
  if (!tokens.empty() && tokens.back().end() == cursor) {
    const Token& last = tokens.back();
    const bool in_backticks = last.source[0] == '`';
    const bool in_tag = tokens.size() > 2 && tokens[tokens.size() - 3].is_word("tag");
    // "or" may be the start of "Orc".
    if (in_backticks || is_name_start(last.source[0]) || (in_tag && is_digit(last.source[0]))) {
      typed = text::lower_case(last.source.substr(in_backticks ? 1 : 0));
      result.offset = last.offset;
      while (cursor < text.size() && is_name_part(text[cursor])) ++cursor;
      result.length = cursor - result.offset;
      tokens.pop_back();
    }
  }
  for (Completion& item : candidates_after(view, tokens)) {
    if (text::contains_ignoring_case(item.text, typed)) result.items.push_back(std::move(item));
  }
  std::stable_partition(result.items.begin(), result.items.end(), [&](const Completion& item) {
    return text::lower_case(item.text).starts_with(typed);
  });
  return result;
}

}  // namespace vitrine::analysis

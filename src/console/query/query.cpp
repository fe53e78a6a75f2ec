// query := any ("," any)*        term := * | #42 | "text" | tag(...) | isnan(path) |
// Relation(query) any   := all ("||" all)*             | target_of(Relation, query) | path | side
// comparator side all   := one ("&&" one)* one   := "!" one | "(" query ")" | term
#include "console/query/query.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/text/numbers.hpp"
#include "base/text/text.hpp"
#include "console/query/names.hpp"
#include "console/query/prefab_guard.hpp"
#include "console/query/query_comparison.hpp"
#include "console/query/query_path.hpp"

namespace vitrine::analysis {
namespace {

constexpr std::size_t max_query_depth = 64;
constexpr std::size_t max_query_tests = 250'000;

// A term such as "orc" or isnan(Body) makes a test of each field that it could mean.
std::size_t count_tests(const Condition& condition) {
  return std::visit(
      [](const auto& test) {
        std::size_t count = 1;
        if constexpr (requires { test.parts; }) {
          for (const Condition& part : test.parts) count += count_tests(part);
        }
        return count;
      },
      condition.test);
}

class QueryParser {
 public:
  QueryParser(const View& view, std::string_view text, std::vector<ComponentIndex>& named,
              std::vector<Field>& fields)
      : view_(view), list_(split_query(text)), tokens_(list_), named_(named), fields_(fields) {}

  Condition parse() {
    if (at_end()) return {};
    Condition::AllOf query = read_query();
    if (at_end()) return {std::move(query)};
    const Token& extra = tokens_.peek();
    if (extra.is(")")) fail_at(extra, "this bracket closes nothing");
    if (extra.sort != Token::Sort::name) tokens_.fail_expecting("a comma, || or the end");
    fail_at(extra, "terms are joined by commas", ", " + std::string(extra.source));
  }

 private:
  [[nodiscard]] bool at_end() const { return tokens_.peek().sort == Token::Sort::end; }

  template <class Joined>
  Condition read_joined(std::string_view symbol, Condition (QueryParser::*read_part)()) {
    Joined joined;
    do {
      joined.parts.push_back((this->*read_part)());
    } while (tokens_.take(symbol));
    if (joined.parts.size() == 1) return std::move(joined.parts[0]);
    return {std::move(joined)};
  }

  Condition::AllOf read_query() {
    Condition::AllOf query;
    do {
      query.parts.push_back(read_joined<Condition::AnyOf>("||", &QueryParser::read_all));
    } while (tokens_.take(","));
    return query;
  }

  Condition read_all() { return read_joined<Condition::AllOf>("&&", &QueryParser::read_one); }

  Condition read_one() {
    if (++depth_ > max_query_depth) fail_at(tokens_.peek(), "the query nests more than 64 deep");
    Condition condition;
    if (tokens_.take("!")) {
      Condition::NoneOf negated;
      negated.parts.push_back(read_one());
      condition = {std::move(negated)};
    } else if (tokens_.take("(")) {
      condition = {read_query()};
      tokens_.expect(")");
    } else {
      const Token& first = tokens_.peek();
      condition = read_term();
      if ((tests_ += count_tests(condition)) > max_query_tests) {
        fail_at(first, "a query makes at most " + text::count_text(max_query_tests) +
                           " tests; name single fields");
      }
    }
    --depth_;
    return condition;
  }

  Condition read_term() {
    if (tokens_.take("*")) return {};
    const Token& first = tokens_.peek();
    if (is_literal(first)) return read_literal_term();
    if (first.is_word() && tokens_.peek(1).is("(")) {
      if (first.value == "tag") return read_call(&QueryParser::read_tag);
      if (first.value == "target_of") return read_call(&QueryParser::read_target_of);
      if (first.value == "isnan" || first.value == "isinf" || first.value == "isfinite") {
        return read_call(&QueryParser::read_classified);
      }
      if (view_.names().resolve(first.value).empty()) fail_on_function(first);
    }
    const Subject subject = read_subject();
    const Field& field = subject.operand.field;
    if (const std::optional<Comparator> comparator = comparator_of(tokens_.peek())) {
      tokens_.take();
      return read_other_side(subject, *comparator);
    }
    if (!field.path.empty() || subject.operand.size) return test_alone(view_.schema(), subject);
    if (!tokens_.take("(")) return {Condition::Has{field.component}};
    require_relation(subject);
    Condition related = tokens_.take("*")
                            ? Condition{Condition::Has{field.component}}
                            : Condition{Condition::Related{field.component, false, read_query()}};
    tokens_.expect(")");
    return related;
  }

  Condition read_literal_term() {
    const Token& literal = tokens_.take();
    if (const std::optional<Comparator> comparator = comparator_of(tokens_.peek())) {
      const Token& symbol = tokens_.take();
      if (*comparator >= Comparator::contains) fail_at(symbol, "the field goes before the ~");
      return compare_with_literal(view_.schema(), read_subject(), mirrored(*comparator), literal);
    }
    if (literal.sort == Token::Sort::entity) return {read_entity(literal)};
    if (literal.sort == Token::Sort::text) return search_text(view_, literal.value);
    const bool could_be_entity =
        literal.sort == Token::Sort::number && text::parse_entity(literal.value);
    fail_at(literal, text::printable(literal.source) + " needs a field to be compared with",
            could_be_entity ? "#" + literal.value : "");
  }

  Subject read_subject() {
    const Token& first = tokens_.peek();
    const ComponentIndex component = read_component(view_, tokens_);
    note(component);
    Subject subject{read_members(view_, tokens_, component), &first, &tokens_.previous()};
    fields_.push_back(subject.operand.field);
    return subject;
  }

  Condition read_other_side(const Subject& subject, Comparator comparator) {
    const Schema& schema = view_.schema();
    const Token& next = tokens_.peek();
    const bool starts_path = tokens_.peek(1).is(".") || tokens_.peek(1).is("[");
    if (is_literal(next) || (!starts_path && is_enumerator(view_, subject, next))) {
      return compare_with_literal(schema, subject, comparator, tokens_.take());
    }
    if (next.sort != Token::Sort::name) tokens_.fail_expecting("a value or a field");
    if (!starts_path && !tokens_.peek(1).is_word() && view_.names().resolve(next.value).empty()) {
      const SchemaType& type = schema.types[single_value(schema, subject.operand.field).type];
      if (type.kind == Kind::string || type.text_offset) {
        fail_at(next, "text needs quotes", text::quote(next.value));
      }
    }
    return compare_fields(schema, subject, comparator, read_subject());
  }

  Condition read_call(Condition (QueryParser::*read_arguments)(const Token&)) {
    const Token& function = tokens_.take();
    tokens_.expect("(");
    Condition condition = (this->*read_arguments)(function);
    tokens_.expect(")");
    return condition;
  }

  Condition read_classified(const Token& function) {
    return classify(view_.schema(), read_subject(), function.value);
  }

  Condition read_target_of(const Token&) {
    const Subject relation = read_subject();
    require_relation(relation);
    Condition::Related related{relation.operand.field.component, true};
    if (tokens_.take(",")) related.other = read_query();
    return {std::move(related)};
  }

  Condition read_tag(const Token&) {
    const Token& token = tokens_.peek();
    const bool any = token.is("*");
    const bool named = token.sort == Token::Sort::name || token.sort == Token::Sort::text;
    const std::optional<Number> number = text::parse_number(token.source);
    if (!any && !named && !(number && number->is_integer())) {
      tokens_.fail_expecting("a tag's number or name");
    }
    tokens_.take();
    Condition::AnyOf found;
    std::vector<std::string> names;
    for (ComponentIndex i = 0; i < view_.schema().components.size(); ++i) {
      const SchemaComponent& tag = view_.schema().components[i];
      if (tag.role != Role::tag) continue;
      names.push_back(spell_tag(tag));
      if (any || (named ? tag.name == token.value : tag.tag_number == number->bits())) {
        found.parts.push_back({Condition::Has{i}});
        note(i);
      }
    }
    // A game makes its numbered tags as it goes, so one that it has not made yet is no mistake.
    if (!found.parts.empty() || !named) return {std::move(found)};
    const std::span<const ComponentIndex> types = view_.names().resolve(token.value);
    if (types.size() == 1) return {Condition::Has{types[0]}};
    const auto nearest = text::nearest_name(token.value, names);
    fail_at(token, "no tag is named " + text::printable(token.value),
            nearest ? names[*nearest] : "");
  }

  [[noreturn]] void fail_on_function(const Token& token) const {
    std::vector<std::string> names{"tag", "isnan", "isinf", "isfinite", "target_of"};
    for (const ComponentIndex relation : view_.relations()) {
      names.push_back(view_.whole(relation).name);
    }
    const auto nearest = text::nearest_name(token.value, names);
    fail_at(token, "no relation or function is named " + text::printable(token.value),
            nearest ? names[*nearest] : "");
  }

  void require_relation(const Subject& subject) const {
    const Field& field = subject.operand.field;
    if (field.path.empty() && is_relation(view_.schema().components[field.component].role)) return;
    fail_at(*subject.first, *subject.last, field.name + " is not a relation");
  }

  void note(ComponentIndex component) {
    if (noted_.insert(component).second) named_.push_back(component);
  }

  const View& view_;
  std::vector<Token> list_;
  TokenCursor tokens_;
  std::vector<ComponentIndex>& named_;
  std::vector<Field>& fields_;
  std::unordered_set<ComponentIndex> noted_;
  std::size_t depth_ = 0;
  std::size_t tests_ = 0;
};

}  // namespace

std::string QueryError::describe() const {
  return "column " + std::to_string(column) + ": " + message +
         (suggestion.empty() ? "" : "; did you mean " + suggestion + "?");
}

std::string QueryError::describe(std::string_view query) const {
  const std::size_t before = text::count_characters(text::printable(query.substr(0, offset)));
  const std::size_t marked = text::count_characters(text::printable(query.substr(offset, length)));
  return describe() + "\n  " + text::printable(query) + "\n  " + std::string(before, ' ') +
         std::string(std::max<std::size_t>(marked, 1), '^');
}

Query::Query(const View& view, std::string_view text, Prefabs prefabs) : view_(&view) {
  try {
    written_ =
        std::make_shared<const Condition>(QueryParser(view, text, components_, fields_).parse());
  } catch (const QueryError& error) {
    error_ = error;
    error_->column = text::count_characters(text.substr(0, error.offset)) + 1;
  }
  if (error_ || prefabs == Prefabs::included) return;
  if (std::optional<Condition> guard = prefab_guard(view, *written_)) {
    guard_ = std::make_shared<const Condition>(std::move(*guard));
  }
}

Condition Query::condition() const {
  return guard_ ? Condition{Condition::AllOf{{*written_, *guard_}}} : *written_;
}

std::optional<RowMask> Query::run(RowMask rows, const std::stop_token& stop) const {
  if (error_) return std::nullopt;
  if (guard_) narrow(*view_, *guard_, rows, stop);
  narrow(*view_, *written_, rows, stop);
  if (stop.stop_requested()) return std::nullopt;
  return rows;
}

std::size_t Query::prefabs_passed_over(RowMask rows, const std::stop_token& stop) const {
  if (!guard_) return 0;
  RowMask allowed = rows;
  narrow(*view_, *guard_, allowed, stop);
  if ((rows -= allowed).count() != 0) narrow(*view_, *written_, rows, stop);
  return rows.count();
}

}  // namespace vitrine::analysis

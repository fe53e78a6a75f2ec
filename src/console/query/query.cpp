// query := any ("," any)*
// any   := all ("||" all)*
// all   := one ("&&" one)*
// one   := "!" one | "(" query ")" | term
// term  := * | #42 | "text" | tag(...) | isnan(path) | Relation(query)
//          | target_of(Relation, query) | path | side comparator side
#include "console/query/query.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/text/numbers.hpp"
#include "base/text/text.hpp"
#include "console/query/names.hpp"
#include "console/query/prefab_guard.hpp"
#include "console/query/query_comparison.hpp"

namespace vitrine::analysis {
namespace {

constexpr std::size_t max_query_depth = 64;
constexpr std::size_t max_query_tests = 250'000;

// A term such as "orc" or isnan(Body) makes a test of each field that it could mean.
std::size_t count_tests(const Condition& condition) {
  std::size_t count = 1;
  for (const Condition& part : condition.parts) count += count_tests(part);
  return count;
}

class QueryParser {
 public:
  QueryParser(const View& view, std::string_view text, std::vector<ComponentIndex>& named,
              std::vector<Field>& fields, BlindSpots& blind_spots)
      : view_(view),
        list_(split_query(text)),
        tokens_(list_),
        named_(named),
        fields_(fields),
        blind_spots_(blind_spots) {}

  Condition parse() {
    if (at_end()) return {};
    Condition query = read_query();
    if (at_end()) return query;
    const Token& extra = tokens_.peek();
    if (extra.is(")")) fail_at(extra, "this bracket closes nothing");
    if (extra.sort != Token::Sort::name) tokens_.fail_expecting("a comma, || or the end");
    fail_at(extra, "terms are joined by commas", ", " + std::string(extra.source));
  }

 private:
  [[nodiscard]] bool at_end() const { return tokens_.peek().sort == Token::Sort::end; }

  Condition read_joined(std::string_view symbol, Operation joint,
                        Condition (QueryParser::*read_part)()) {
    std::vector<Condition> parts;
    do {
      parts.push_back((this->*read_part)());
    } while (tokens_.take(symbol));
    return parts.size() == 1 ? std::move(parts[0]) : joined(joint, std::move(parts));
  }

  Condition read_query() { return read_joined(",", Operation::both, &QueryParser::read_any); }
  Condition read_any() { return read_joined("||", Operation::either, &QueryParser::read_all); }
  Condition read_all() { return read_joined("&&", Operation::both, &QueryParser::read_one); }

  Condition read_one() {
    if (++depth_ > max_query_depth) fail_at(tokens_.peek(), "the query nests more than 64 deep");
    Condition condition;
    if (tokens_.take("!")) {
      condition.operation = Operation::negate;
      is_negated_ = !is_negated_;
      condition.parts.push_back(read_one());
      is_negated_ = !is_negated_;
    } else if (tokens_.take("(")) {
      condition = read_query();
      tokens_.expect(")");
    } else {
      const Token& first = tokens_.peek();
      condition = read_term();
      // The terms of an inner query have been counted already.
      tests_ += condition.field ? 1 : count_tests(condition);
      if (tests_ > max_query_tests) {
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
    if (const std::optional<Operation> comparator = comparator_of(tokens_.peek())) {
      tokens_.take();
      return read_other_side(subject, *comparator);
    }
    if (!subject.field().path.empty() || subject.is_size()) return test_alone(subject);
    Condition test{Operation::has, subject.operand()};
    if (!tokens_.take("(")) return test;
    require_relation(subject);
    if (!tokens_.take("*")) {
      Condition other = read_query();
      const auto* named = std::get_if<Entity>(&other.value);
      // A target that is named outright need not be alive.
      if (other.operation == Operation::is_entity && named != nullptr && *named) {
        test.field->target = *named;
      } else {
        test.operation = Operation::source_of;
        test.parts.push_back(std::move(other));
      }
    }
    tokens_.expect(")");
    return test;
  }

  Condition read_literal_term() {
    const Token& literal = tokens_.take();
    if (const std::optional<Operation> comparator = comparator_of(tokens_.peek())) {
      const Token& symbol = tokens_.take();
      if (is_containment(*comparator)) fail_at(symbol, "the field goes before the ~");
      return compare(read_subject(), mirrored(*comparator), literal);
    }
    if (literal.sort == Token::Sort::entity)
      return {Operation::is_entity, {}, read_entity(literal)};
    if (literal.sort == Token::Sort::text) return read_search(literal);
    const bool could_be_entity =
        literal.sort == Token::Sort::number && text::parse_entity(literal.value);
    fail_at(literal, text::printable(literal.source) + " needs a field to be compared with",
            could_be_entity ? "#" + literal.value : "");
  }

  Condition read_search(const Token& literal) {
    const Schema& schema = view_.schema();
    for (ComponentIndex i = 0; !searches_text_ && i < schema.components.size(); ++i) {
      if (schema.components[i].role != Role::component || view_.count(i) == 0) continue;
      blind_spots_.unsearched.add_unsearchable(
          schema, blind_spots_.wholes.emplace_back(view_.whole(i)), OwnText::will_do);
    }
    searches_text_ = true;
    blind_spots_.count_as_matches |= is_negated_;
    return search_text(view_, literal.value, blind_spots_.too_deep);
  }

  Subject read_subject() {
    Subject subject = read_path(view_, tokens_);
    note(subject.field().component);
    fields_.push_back(subject.field());
    return subject;
  }

  Subject as_whole(Subject subject) {
    if (!subject.is_size()) blind_spots_.wholes.push_back(subject.field());
    return subject;
  }

  // Whether a pointer is null is known even where its value is not.
  Condition compare(const Subject& subject, Operation comparator, const Token& literal) {
    return compare_with_literal(literal.is_word("none") ? subject : as_whole(subject), comparator,
                                literal);
  }

  Condition read_other_side(const Subject& subject, Operation comparator) {
    const Token& next = tokens_.peek();
    const bool starts_path = tokens_.peek(1).is(".") || tokens_.peek(1).is("[");
    if (const Subject variant = subject.single_value();
        variant.type()->form == Form::variant && !starts_path && next.sort == Token::Sort::name &&
        (comparator == Operation::equal || comparator == Operation::not_equal)) {
      if (const std::optional<std::uint32_t> index = find_member(*variant.type(), next.value)) {
        tokens_.take();
        Condition test = test_alone(variant.child(*index));
        if (comparator == Operation::not_equal) test.operation = Operation::equal;
        return test;
      }
    }
    if (is_literal(next) || (!starts_path && is_enumerator(view_, subject, next))) {
      return compare(subject, comparator, tokens_.take());
    }
    if (next.sort != Token::Sort::name) tokens_.fail_expecting("a value or a field");
    if (!starts_path && !tokens_.peek(1).is_word() && view_.names().resolve(next.value).empty()) {
      const SchemaType& type = *subject.single_value().type();
      if (type.kind == Kind::string || type.text_offset) {
        fail_at(next, "text needs quotes", text::quote(next.value));
      }
    }
    return compare_fields(as_whole(subject), comparator, as_whole(read_subject()));
  }

  Condition read_call(Condition (QueryParser::*read_arguments)(const Token&)) {
    const Token& function = tokens_.take();
    tokens_.expect("(");
    Condition condition = (this->*read_arguments)(function);
    tokens_.expect(")");
    return condition;
  }

  Condition read_classified(const Token& function) {
    const Subject subject = read_subject();
    blind_spots_.unsearched.add_unsearchable(view_.schema(), subject.field(),
                                             OwnText::is_too_little);
    blind_spots_.count_as_matches |= is_negated_ != (function.value == "isfinite");
    return classify(as_whole(subject), function.value, blind_spots_.too_deep);
  }

  Condition read_target_of(const Token&) {
    const Subject relation = read_subject();
    require_relation(relation);
    Condition test{Operation::target_of, relation.operand()};
    test.parts.push_back(tokens_.take(",") ? read_query() : Condition{});
    return test;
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
    Condition found{Operation::either};
    std::vector<std::string> names;
    for (ComponentIndex i = 0; i < view_.schema().components.size(); ++i) {
      const SchemaComponent& tag = view_.schema().components[i];
      if (tag.role != Role::tag) continue;
      names.push_back(spell_tag(tag));
      if (any || (named ? tag.name == token.value : tag.tag_number == number->bits())) {
        found.parts.push_back(has_component(view_.schema(), i));
        note(i);
      }
    }
    if (!found.parts.empty() || any) return found;
    // A game makes its numbered tags as it goes, so one that it has not made yet is no mistake.
    if (!named) return {.operation = Operation::has, .value = number->bits()};
    const std::span<const ComponentIndex> types = view_.names().resolve(token.value);
    if (types.size() == 1) return has_component(view_.schema(), types[0]);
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
    const Field& field = subject.field();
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
  BlindSpots& blind_spots_;
  bool searches_text_ = false;
  bool is_negated_ = false;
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
    written_ = QueryParser(view, text, components_, fields_, blind_spots_).parse();
  } catch (const QueryError& error) {
    error_ = error;
    error_->column = text::count_characters(text.substr(0, error.offset)) + 1;
  }
  if (!error_ && prefabs == Prefabs::only_if_named) guard_ = prefab_guard(view, written_);
}

std::string Query::doubt() const {
  if (blind_spots_.unsearched) return blind_spots_.unsearched.text();
  const std::string elsewhere = " leads through a shared object that is not in this snapshot";
  for (const Field& field : fields_) {
    if (meets_value_stored_elsewhere(*view_, field)) return field.name + elsewhere;
  }
  for (const Field& field : blind_spots_.wholes) {
    if (lacks_value_stored_elsewhere(*view_, field)) return field.name + elsewhere;
  }
  for (const Field& field : blind_spots_.too_deep) {
    if (has_any_value(*view_, field))
      return field.name + " is nested too deeply to be searched whole; name a field in it";
  }
  return {};
}

Condition Query::condition() const {
  return guard_ ? joined(Operation::both, {written_, *guard_}) : written_;
}

std::optional<RowMask> Query::run(RowMask rows, const std::stop_token& stop) const {
  if (error_) return std::nullopt;
  if (guard_) narrow(*view_, *guard_, rows, stop);
  narrow(*view_, written_, rows, stop);
  if (stop.stop_requested()) return std::nullopt;
  return rows;
}

std::size_t Query::prefabs_passed_over(RowMask rows, const std::stop_token& stop) const {
  if (!guard_) return 0;
  RowMask allowed = rows;
  narrow(*view_, *guard_, allowed, stop);
  if ((rows -= allowed).count() != 0) narrow(*view_, written_, rows, stop);
  return rows.count();
}

}  // namespace vitrine::analysis

// Follows the grammar in section 9 of Lua's manual. Precedence is of no interest here.
#include "engine/script/function_body.hpp"

#include <algorithm>
#include <utility>

namespace vitrine::script {
namespace {

class BodyParser {
 public:
  BodyParser(const Source& source, std::size_t opener) : source_(source), at_(opener) {}

  FunctionBody parse() {
    while (!is("(")) ++at_;
    parameters();
    body_.parameters = body_.variables.size();
    body_.first = at_;
    block();
    body_.end = at_;
    return std::move(body_);
  }

 private:
  struct MentionPlace {
    std::size_t variable;
    std::size_t number;
  };
  using Found = std::optional<MentionPlace>;

  [[nodiscard]] bool is(std::string_view text) const { return source_[at_].text == text; }
  [[nodiscard]] bool is_any(std::initializer_list<std::string_view> texts) const {
    return std::ranges::find(texts, source_[at_].text) != texts.end();
  }
  [[nodiscard]] bool at_block_end() const { return is_any({"end", "else", "elseif", "until", ""}); }
  [[nodiscard]] bool at_string() const {
    const std::string_view text = source_[at_].text;
    return text.size() > 1 && (text[0] == '"' || text[0] == '\'' || text[0] == '[');
  }
  bool take(std::string_view text) {
    if (!is(text)) return false;
    ++at_;
    return true;
  }

  Mention& mention_at(MentionPlace place) {
    return body_.variables[place.variable].mentions[place.number];
  }

  std::size_t declare(std::size_t name) {
    body_.variables.push_back({name});
    return scope_.emplace_back(body_.variables.size() - 1);
  }

  Found name() {
    const std::size_t at = at_++;
    const auto variable = std::find_if(scope_.rbegin(), scope_.rend(), [&](std::size_t known) {
      return source_[body_.variables[known].declared_at].text == source_[at].text;
    });
    if (variable == scope_.rend()) return {};
    std::vector<Mention>& mentions = body_.variables[*variable].mentions;
    mentions.push_back({.at = at,
                        .last = at,
                        .captured = functions_ != 0,
                        .conditional = branches_ != 0,
                        .repeated = loops_ != 0});
    if (functions_ == 0) in_clause_.push_back({*variable, mentions.size() - 1});
    return MentionPlace{*variable, mentions.size() - 1};
  }

  void end_clause() {
    if (functions_ != 0) return;
    for (const MentionPlace place : std::exchange(in_clause_, {}))
      mention_at(place).clause_end = at_ - 1;
  }

  void parameters() {
    for (; !take(")"); ++at_) {
      if (source_[at_].is_word) declare(at_);
    }
  }

  void inner_function() {
    const std::size_t outer = scope_.size();
    ++functions_;
    parameters();
    block();
    ++at_;
    --functions_;
    scope_.resize(outer);
  }

  void table() {
    for (++at_; !take("}"); static_cast<void>(take(",") || take(";"))) {
      if (take("[")) {
        expression();
        at_ += 2;
      } else if (source_[at_ + 1].text == "=") {
        at_ += 2;
      }
      expression();
    }
  }

  bool arguments() {
    if (at_string()) {
      ++at_;
    } else if (is("{")) {
      table();
    } else if (take("(")) {
      if (!is(")")) expressions();
      ++at_;
    } else {
      return false;
    }
    if (functions_ == 0) body_.calls.push_back(at_ - 1);
    return true;
  }

  Found suffixed() {
    Found found;
    if (take("(")) {
      expression();
      ++at_;
    } else {
      found = name();
    }
    for (bool more = true; more;) {
      if (take(".") || take(":")) {
        ++at_;
      } else if (take("[")) {
        expression();
        ++at_;
      } else {
        more = arguments();
      }
    }
    if (found) mention_at(*found).last = at_ - 1;
    return found;
  }

  Found operand() {
    if (take("function")) {
      inner_function();
    } else if (is("{")) {
      table();
    } else if (is("(") || (source_[at_].is_word && !is_any({"nil", "true", "false"}))) {
      return suffixed();
    } else {
      ++at_;
    }
    return {};
  }

  // The mention that is the whole of it, if there is one. //, << and >> come as two tokens.
  Found expression() {
    const std::size_t first = at_;
    Found found;
    do {
      while (at_operator() || is_any({"not", "#"})) ++at_;
      found = operand();
    } while (at_operator());
    return found && mention_at(*found).at == first ? found : Found{};
  }

  [[nodiscard]] bool at_operator() const {
    return is_any({"+", "-", "*", "/", "%", "^", "..", "==", "~=", "<", "<=", ">", ">=", "&", "|",
                   "~", "and", "or"});
  }

  std::vector<Found> expressions() {
    std::vector<Found> all{expression()};
    while (take(",")) all.push_back(expression());
    return all;
  }

  // With the `then` or `do` after it.
  void condition() {
    expressions();
    end_clause();
    ++at_;
  }

  void statements() {
    while (!at_block_end()) {
      statement();
      end_clause();
    }
  }

  void block() {
    const std::size_t outer = scope_.size();
    statements();
    scope_.resize(outer);
  }

  void if_statement() {
    condition();
    ++branches_;
    for (block(); !take("end"); block()) {
      if (source_[at_++].text == "elseif") condition();
    }
    --branches_;
  }

  void loop_statement() {
    const std::size_t outer = scope_.size();
    ++loops_;
    if (take("repeat")) {
      statements();
      ++at_;
      expression();
    } else {
      std::vector<std::size_t> names;
      if (source_[at_++].text == "for") {
        for (bool more = true; more; more = source_[at_++].text == ",") names.push_back(at_++);
      }
      condition();
      for (const std::size_t one : names) declare(one);
      statements();
      ++at_;
    }
    --loops_;
    scope_.resize(outer);
  }

  void local_statement() {
    if (take("function")) {
      declare(at_++);
      return inner_function();
    }
    std::vector<std::size_t> names;
    bool closes = false;
    do {
      names.push_back(at_++);
      if (take("<")) {
        closes = true;
        at_ += 2;
      }
    } while (take(","));
    std::vector<Found> values = take("=") ? expressions() : std::vector<Found>{};
    values.resize(names.size());
    for (std::size_t number = 0; number < names.size(); ++number) {
      const std::size_t variable = declare(names[number]);
      if (const Found value = values[number]; value && !closes)
        mention_at(*value).initialises = variable;
    }
  }

  void function_statement() {
    if (const Found found = name()) {
      mention_at(*found).captured = true;
      mention_at(*found).assigned = is("(");
    }
    while (!is("(")) ++at_;
    inner_function();
  }

  void return_statement() {
    const std::size_t word = at_ - 1;
    if (!at_block_end() && !is(";")) expressions();
    if (functions_ == 0) body_.returns.push_back({word, at_ - 1});
  }

  void assignment_or_call() {
    std::vector<Found> targets{suffixed()};
    while (take(",")) targets.push_back(suffixed());
    if (!take("=")) return;
    for (const Found& target : targets) {
      if (target) mention_at(*target).assigned = true;
    }
    expressions();
  }

  void statement() {
    if (take(";") || take("break")) return;
    if (take("if")) return if_statement();
    if (is_any({"while", "for", "repeat"})) return loop_statement();
    if (take("local")) return local_statement();
    if (take("function")) return function_statement();
    if (take("return")) return return_statement();
    if (take("do")) {
      block();
      ++at_;
    } else if (take("goto")) {
      body_.has_goto = true;
      ++at_;
    } else if (take("::")) {
      at_ += 2;
    } else {
      assignment_or_call();
    }
  }

  const Source& source_;
  std::size_t at_;
  FunctionBody body_;
  std::vector<std::size_t> scope_;  // The variables in sight, innermost last.
  std::vector<MentionPlace> in_clause_;
  int functions_ = 0;
  int branches_ = 0;
  int loops_ = 0;
};

}  // namespace

FunctionBody FunctionBody::parse(const Source& source, std::size_t opener) {
  return BodyParser{source, opener}.parse();
}

}  // namespace vitrine::script

#include "engine/script/script_system.hpp"

#include "engine/script/row_loop.hpp"
#include "engine/script/values.hpp"

#include <vitrine/detail/engine_access.hpp>

#include <algorithm>

namespace vitrine::script {

void ScriptSystem::install(const SystemDeclaration& declared) {
  declared_ = &declared;
  problem_.reset();
  runnable_ = false;
  placed_ = true;
  const System system =
      schedule_.add(name_, [this](World& /*world*/, Time time) { run(time); }).in(declared.phase);
  for (const std::string& other : declared.before) system.before(other);
  for (const std::string& other : declared.after) system.after(other);
  if (declared.hears_restores) system.hears_restores(*declared.hears_restores);
  if (declared.may_match_nothing) system.may_match_nothing();
  try {
    const Guard guard{context_};
    system.touches(bind());
    runnable_ = true;
  } catch (const Failure& failure) {
    stop(error_at(declared.place, failure.what()));
  }
}

bool ScriptSystem::unplace(const std::string& reason) {
  if (!std::exchange(placed_, false)) return false;
  runnable_ = false;
  schedule_.remove(name_);
  schedule_.add(name_, [] {});
  stop(error_at(declared_->place, reason));
  return true;
}

// Returns what it may touch.
std::vector<QueryTerm> ScriptSystem::bind() {
  World& world = context_.world;
  const ComponentId event = declared_->event.empty()
                                ? ComponentId::none
                                : context_.require(declared_->event, Role::event);
  if (std::exchange(event_, event) != event) reader_.reset();
  if (event != ComponentId::none && !reader_) reader_ = detail::system_reader(world, event, name_);

  std::vector<QueryTerm> terms = declared_->filter.resolve(context_);
  if (terms.empty()) {
    query_.reset();
    return {};
  }
  parameters_.clear();
  for (std::size_t at = 0; at < declared_->filter.arguments; ++at) {
    parameters_.push_back({terms[at].component, world.info(terms[at].component).type,
                           terms[at].use == QueryTerm::Use::read_optional});
  }
  program_ = make_row_program(context_, declared_->function, declared_->source.get(), parameters_);
  for (std::size_t at = 0; at < program_.written; ++at)
    terms[program_.fields[at].parameter].use = QueryTerm::Use::write;

  const auto same = [](const QueryTerm& a, const QueryTerm& b) {
    return a.component == b.component && a.use == b.use;
  };
  if (!query_ || parents_first_ != declared_->parents_first ||
      !std::ranges::equal(terms, terms_, same)) {
    // Saves know it by the name of its system.
    const DynamicQuery query = world.query(terms, {.file = name_.c_str()});
    query_ = declared_->parents_first ? query.parents_first() : query;
    terms_ = terms;
    parents_first_ = declared_->parents_first;
  }
  // A reference tells the World itself when it writes.
  for (const std::size_t at : program_.references)
    terms[at].use =
        parameters_[at].optional ? QueryTerm::Use::write_optional : QueryTerm::Use::write;
  for (const std::size_t at : program_.occasional_references) terms[at].use = QueryTerm::Use::write;
  return terms;
}

void ScriptSystem::run(const Time& time) {
  if (!runnable_) return;
  const Guard guard{context_};
  context_.time = time;
  try {
    problem_ = run_function();
  } catch (const Failure& failure) {
    lua_settop(context_.main(), 0);
    problem_ = error_at(declared_->place, failure.what());
  }
  if (problem_) stop(*problem_);
}

std::optional<Message> ScriptSystem::run_function() {
  lua_State* lua = context_.main();
  if (declared_->when) {
    declared_->when.push(lua);
    if (std::optional<Message> problem = context_.call(0, 1, declared_->place)) return problem;
    const bool due = lua_toboolean(lua, -1) != 0;
    lua_pop(lua, 1);
    if (!due) {
      // A press from while a menu was closed must not count once it opens.
      if (reader_) {
        for ([[maybe_unused]] const std::byte& unwanted : *reader_) {
        }
      }
      return {};
    }
  }
  if (query_) return run_rows(*query_);
  if (event_ != ComponentId::none) return run_events();
  declared_->function.push(lua);
  lua_pushnumber(lua, context_.time.delta);
  return context_.call(1, 0, declared_->place);
}

std::optional<Message> ScriptSystem::run_rows(const DynamicQuery& query) {
  std::optional<Message> problem;
  RowLoop loop{context_, program_, parameters_};
  query.each_chunk([&](const QueryRun& rows) {
    if (!problem) problem = loop.run(rows, declared_->place);
  });
  return problem;
}

std::optional<Message> ScriptSystem::run_events() {
  lua_State* lua = context_.main();
  if (!reader_) reader_ = detail::system_reader(context_.world, event_, name_);
  const TypeInfo& type = *context_.world.info(event_).type;
  for (const std::byte& event : *reader_) {
    declared_->function.push(lua);
    push_copy(lua, type, &event);
    lua_pushnumber(lua, context_.time.delta);
    if (std::optional<Message> problem = context_.call(2, 0, declared_->place)) return problem;
  }
  return {};
}

void ScriptSystem::stop(Message problem) {
  const bool has_run_once = runnable_ && declared_->phase == "startup";
  problem.text +=
      join({" (the system \"", name_, "\" is stopped",
            has_run_once ? "; restart the game to run it again)" : " until a script is saved)"});
  reader_.reset();  // Events would pile up for it.
  schedule_.set_enabled(name_, false);
  context_.report(problem_.emplace(std::move(problem)));
}

}  // namespace vitrine::script

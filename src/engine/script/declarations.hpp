// What a script declares as it loads. None of it takes effect unless the whole file runs.
#pragma once

#include "engine/script/context.hpp"
#include "engine/script/source.hpp"

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace vitrine::script {

struct TypeDeclaration {
  std::string name;
  Place place;
  Role role = Role::component;
  ComponentOptions options;
  std::optional<RuntimeType> type;  // Until the World has it.
};

// A query, by names.
struct Filter {
  struct Term {
    std::string name;
    QueryTerm::Use use;
  };

  // Those that give the function an argument come first. "Health?" is optional.
  std::vector<Term> terms;
  std::size_t arguments = 0;

  // From a table such as { "Transform", without = "Hidden" }.
  [[nodiscard]] static Filter read(lua_State* lua, int table);
  [[nodiscard]] std::vector<QueryTerm> resolve(Context& context) const;
};

struct SystemDeclaration {
  std::string name;
  Place place;
  Filter filter;
  std::string event;
  std::string phase;
  std::vector<std::string> before;
  std::vector<std::string> after;
  bool parents_first = false;
  bool may_match_nothing = false;
  std::optional<bool> hears_restores;
  Held when;
  Held function;
  std::shared_ptr<const Source> source;  // Of the function, if known.
};

struct ObserverDeclaration {
  enum class Moment { add, set, remove };

  Moment moment;
  std::string component;
  Place place;
  Held function;
};

struct PrefabDeclaration {
  std::string name;
  Place place;
  Held contents;
};

struct Declarations {
  std::shared_ptr<const Source> source;
  std::vector<TypeDeclaration> types;
  std::vector<SystemDeclaration> systems;
  std::vector<ObserverDeclaration> observers;
  std::vector<PrefabDeclaration> prefabs;
  std::set<std::string> required;  // Files.
  Held result;                     // For require.
};

}  // namespace vitrine::script

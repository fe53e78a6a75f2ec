// Each edit takes a snapshot, runs its query there, and sends the game the entities that matched.
#include <algorithm>

#include "base/text/text.hpp"
#include "cli/arguments.hpp"
#include "cli/commands.hpp"
#include "cli/game_session.hpp"
#include "cli/terminal.hpp"
#include "console/hub/edit_requests.hpp"

namespace vitrine::cli {
namespace {

void check_edit_query(const std::string& query) {
  // An unset shell variable must not stand for the whole World.
  if (text::trim(query).empty()) {
    throw wrong_call("the query is empty; write '*' for every entity");
  }
  check_query_syntax(query);
}

class Editor {
 public:
  explicit Editor(const Options& options)
      : options_(options), session_(options, hub::Capability::editing), view_(session_.look()) {}

  [[nodiscard]] const analysis::View& view() const { return view_; }

  [[nodiscard]] std::vector<Entity> matches() const {
    check_edit_query(options_.query);
    const analysis::RowList rows = rows_matching(view_, options_.query);
    if (rows.empty()) throw Failure{"no entity matches"};
    return view_.entities(rows);
  }

  // Reads "Health", "tag(boss)" or "ChildOf(#42)".
  [[nodiscard]] wire::ComponentName component_named(const std::string& text) const {
    const std::size_t bracket = text.rfind("(#");
    std::optional<Entity> target;
    if (bracket != std::string::npos && text.ends_with(')')) {
      target = text::parse_entity(text.substr(bracket + 1, text.size() - bracket - 2));
    }
    const analysis::Field field = field_named(view_, target ? text.substr(0, bracket) : text);
    wire::ComponentName name = hub::component_name(view_.schema(), field.component);
    if (!field.path.empty() || (name.role == Role::relation) != target.has_value()) {
      throw wrong_call(text + " is not a component, a tag, or a pair such as ChildOf(#42)");
    }
    name.target = target.value_or(Entity{});
    return name;
  }

  void apply(wire::Edit edit) {
    const wire::EditResult result = session_.edit(std::move(edit));
    changed_ = std::max(changed_, result.changed);
    skipped_ = std::max(skipped_, result.skipped);
    for (const Entity entity : result.created) created_.push_back(to_string(entity));
  }

  // No frame runs between two of them.
  template <class Part, class Make>
  void apply_together(const std::vector<Part>& parts, const Make& make) {
    if (parts.size() == 1) return apply(make(parts[0]));
    const hub::Standstill still = session_.hold_still();
    for (const Part& part : parts) apply(make(part));
  }

  // `subject` stands for the entities, if the edit was to none.
  void report(const char* verb, const std::string& subject = {}) {
    const Status survived = session_.see_edits_through();
    if (options_.json) {
      JsonObject json;
      json.count("changed", changed_).count("skipped", skipped_).texts("created", created_);
      print(add_misuse(json, session_.game().misuse()).document());
    }
    require(survived);
    if (options_.json) return;
    if (!created_.empty()) return print(text::join(created_, "\n") + '\n');
    print(verb + (' ' + (subject.empty() ? entities_text(changed_) : subject)) +
          (skipped_ == 0 ? "" : ", and skipped " + text::count_text(skipped_)) + '\n');
  }

 private:
  const Options& options_;
  GameSession session_;
  analysis::View view_;
  std::uint64_t changed_ = 0;
  std::uint64_t skipped_ = 0;
  std::vector<std::string> created_;
};

template <class Edit>
void edit_components(const Options& options) {
  check_edit_query(options.query);
  Editor editor(options);
  const std::vector<Entity> entities = editor.matches();
  std::vector<wire::ComponentName> names;
  for (const std::string& text : options.components) names.push_back(editor.component_named(text));
  editor.apply_together(names, [&](const wire::ComponentName& name) {
    return Edit{entities, name};
  });
  editor.report("changed");
}

}  // namespace

void run_set(const Options& options) {
  check_query_syntax(options.query);  // It is empty for a resource.
  Editor editor(options);
  const analysis::Field field = text::trim(options.query).empty()
                                    ? global_field_named(editor.view(), options.field)
                                    : field_named(editor.view(), options.field);
  const std::vector<analysis::Assignment> assignments =
      require(parse_edit(editor.view().schema(), field, options.value), ExitStatus::wrong_call);
  const wire::ComponentName component =
      hub::component_name(editor.view().schema(), field.component);
  if (component.role != Role::component && component.role != Role::resource) {
    throw wrong_call(field.name + " is not part of a component or a resource");
  }
  const bool resource = component.role == Role::resource;
  const std::vector<Entity> entities = resource ? std::vector<Entity>() : editor.matches();
  editor.apply_together(assignments, [&](const analysis::Assignment& assignment) {
    return hub::set_field(entities, component, assignments, assignment);
  });
  editor.report("changed", resource ? field.name : "");
}

void run_add(const Options& options) { edit_components<wire::AddComponent>(options); }

void run_remove(const Options& options) { edit_components<wire::RemoveComponent>(options); }

void run_spawn(const Options& options) {
  Editor editor(options);
  wire::Spawn spawn;
  for (const std::string& text : options.components) {
    spawn.components.push_back(editor.component_named(text));
  }
  editor.apply(spawn);
  editor.report("spawned");
}

void run_clone(const Options& options) {
  check_edit_query(options.query);
  Editor editor(options);
  editor.apply(wire::Clone{editor.matches()});
  editor.report("cloned");
}

void run_destroy(const Options& options) {
  check_edit_query(options.query);
  Editor editor(options);
  editor.apply(wire::Destroy{editor.matches()});
  editor.report("destroyed");
}

}  // namespace vitrine::cli

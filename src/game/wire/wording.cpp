// Edits and misuses in words, which are the same at both ends of the link.
#include "game/wire/edit.hpp"
#include "game/wire/reports.hpp"

#include <sstream>
#include <type_traits>

namespace vitrine::wire {
namespace {

constexpr std::size_t longest_value_text = 60;

std::string name_entities(const std::vector<Entity>& entities) {
  return entities.size() == 1 ? to_string(entities.front())
                              : std::to_string(entities.size()) + " entities";
}

std::string name_target(const ComponentName& component) {
  return component.target ? '(' + to_string(component.target) + ')' : "";
}

std::string name_value(const FieldValue& value) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  const auto write = [&]<class T>(const T& one) {
    if constexpr (std::is_same_v<T, Entity>) {
      text << to_string(one);
    } else if constexpr (std::is_same_v<T, std::string>) {
      text << '"' << one.substr(0, longest_value_text) << '"';
    } else {
      text << std::boolalpha << one;
    }
  };
  std::visit(write, value);
  return text.str();
}

std::string label_of(const SetField& edit) {
  const char* dot = edit.path.empty() || edit.path.front() == '[' ? "" : ".";
  return "Set " + edit.component.name + dot + edit.path;
}
std::string label_of(const AddComponent& edit) { return "Add " + edit.component.name; }
std::string label_of(const RemoveComponent& edit) { return "Remove " + edit.component.name; }
std::string label_of(const Spawn&) { return "Spawn"; }
std::string label_of(const Clone& edit) { return "Clone " + name_entities(edit.entities); }
std::string label_of(const Destroy& edit) { return "Destroy " + name_entities(edit.entities); }
std::string label_of(const Revert&) { return "Undo or redo"; }

std::string rest_of(const SetField& edit) {
  return (edit.entities.empty() ? "" : " of " + name_entities(edit.entities)) +
         (edit.values.size() == 1 ? " to " + name_value(edit.values.front()) : "");
}
std::string rest_of(const AddComponent& edit) {
  return name_target(edit.component) + " to " + name_entities(edit.entities);
}
std::string rest_of(const RemoveComponent& edit) {
  return name_target(edit.component) + " from " + name_entities(edit.entities);
}
std::string rest_of(const Spawn& edit) {
  std::string text = " an entity";
  for (const ComponentName& component : edit.components) {
    text += (&component == edit.components.data() ? " with " : ", ") + component.name;
  }
  return text;
}
template <class Other>
std::string rest_of(const Other&) {
  return {};
}

}  // namespace

std::string edit_label(const Edit& edit) {
  return std::visit([](const auto& body) { return label_of(body); }, edit);
}

std::string edit_text(const Edit& edit) {
  return std::visit([](const auto& body) { return label_of(body) + rest_of(body); }, edit);
}

std::string crash_cause(const Misuse& misuse) {
  return misuse.message +
         (misuse.last_edit.empty() ? "" : ". The console's last edit: " + misuse.last_edit);
}

std::string to_string(const Misuse& misuse) {
  return "the game has stopped at a misuse" +
         (misuse.system.empty() ? "" : " in \"" + misuse.system + '"') + ": " + crash_cause(misuse);
}

}  // namespace vitrine::wire

#include "project/document/project.hpp"

#include <vitrine/reflect.hpp>

#include <algorithm>
#include <map>

#include "base/paths.hpp"
#include "project/document/fields.hpp"
#include "project/document/scanner.hpp"
#include "project/document/text_file.hpp"

namespace vitrine::document {
namespace {

class ProjectParser {
 public:
  ProjectParser(std::string_view text, std::string_view file) : in_(text, file) {}

  Result<Project> parse() {
    std::string_view kind;
    if (!in_.header("project", kind)) return in_.error();
    if (kind != "project") {
      in_.fail_at(1, "expected a project, but it says \"" + std::string(kind) + "\"");
      return in_.error();
    }
    while (in_.next_line()) {
      if (!read_line()) return in_.error();
    }
    std::ranges::sort(project_.actions, {}, &Action::name);
    return std::move(project_);
  }

 private:
  bool read_line() {
    line_ = in_.line();
    in_.set_subject({});
    const std::string_view key = in_.word();
    if (key.empty()) return in_.fail_expecting("a setting, such as name = \"My Game\"");
    if (!in_.take('=')) {
      if (key != "window" && key != "actions")
        return in_.fail_expecting("= and a value after " + std::string(key));
      section_ = key;
      return in_.end_line();
    }
    in_.set_subject(section_, key);
    std::string value;
    if (!in_.value(value) || !in_.end_line()) return false;
    // The project's own settings may also follow a section. An action's value is always a binding.
    const bool is_binding = value.find(':') != value.npos || value[0] == '[';
    const bool is_setting = (section_ != "actions" || !is_binding) && !covers("actions", key) &&
                            find_field(type_of<Project>(), &project_, key);
    if (is_setting) in_.set_subject({}, key);
    const std::string path =
        (is_setting || section_.empty() ? "" : std::string(section_) + ".") + std::string(key);
    if (const auto [first, added] = seen_.emplace(path, line_); !added)
      return fail("it is already on line " + std::to_string(first->second) + "; keep one");
    if (path == "actions" || path == "actions.")
      return fail("write actions alone on a line, and one such as jump = \"key:Space\" below it");
    if (!path.starts_with("actions."))
      return read(type_of<Project>(), &project_, path, value) && check();
    Action& action = project_.actions.emplace_back();
    action.name = path.substr(8);
    action.line = static_cast<int>(line_);
    return read(type_of<Action>(), &action, "bindings",
                value[0] == '"' ? "[" + value + "]" : value);
  }

  bool read(const TypeInfo& type, void* object, std::string_view path, std::string_view value) {
    FieldContext none;
    const FieldOutcome outcome = read_field(type, object, path, value, none);
    if (outcome.verdict == FieldOutcome::Verdict::unknown) {
      const std::size_t advice = outcome.message.find(';');
      return fail("there is no such setting" +
                  outcome.message.substr(std::min(advice, outcome.message.size())));
    }
    return outcome.verdict == FieldOutcome::Verdict::read || fail(outcome.message);
  }

  bool check() {
    if (project_.name.empty()) return fail("a project needs a name");
    if (!(project_.steps_per_second >= 1 && project_.steps_per_second <= 10'000))
      return fail("expected a number from 1 to 10000");
    const auto [least, most] = std::minmax(project_.window.width, project_.window.height);
    return (least >= 1 && most <= 16384) || fail("expected a number from 1 to 16384");
  }

  bool fail(const std::string& message) { return in_.fail_at(line_, message); }

  Scanner in_;
  Project project_;
  std::string_view section_;
  std::uint32_t line_ = 0;
  std::map<std::string, std::uint32_t> seen_;
};

template <class T>
std::string settings_text(const T& settings, std::string_view indent) {
  FieldContext none;
  const T defaults;
  std::string text;
  for (const Field& field : write_fields(type_of<T>(), &settings, &defaults, none))
    text += std::string(indent) + field.path + " = " + field.value + "\n";
  return text;
}

}  // namespace

Result<Project> parse_project(std::string_view text, std::string_view file) {
  return ProjectParser(text, file).parse();
}

std::string to_text(const Project& project) {
  Project own = project;
  own.window = {};
  own.actions.clear();
  std::string text = "vitrine project " + std::to_string(format_version) + "\n\n";
  text += settings_text(own, "");
  if (project.window != WindowSettings{})
    text += "\nwindow\n" + settings_text(project.window, "  ");
  if (!project.actions.empty()) text += "\nactions\n";
  FieldContext none;
  for (const Action& action : project.actions) {
    text += "  " + action.name + " = " +
            value_text({type_of<std::vector<std::string>>(), &action.bindings}, none) + "\n";
  }
  return text;
}

Result<Project> read_project(const std::string& folder) {
  const std::string path = join_path(folder, project_file_name);
  if (std::error_code error; !std::filesystem::exists(detail::native_path(path), error) && !error) {
    return Error{folder + ": it is not a project, since it has no " +
                 std::string(project_file_name) + "; `vitrine new` makes one"};
  }
  const Result<TextFile> file = read_text_file(path);
  if (!file) return file.error();
  return parse_project(file->text, path);
}

Status write_project(const Project& project, const std::string& folder) {
  const std::string path = join_path(folder, project_file_name);
  const std::string text = to_text(project);
  if (const Result<Project> read = parse_project(text, project_file_name); !read)
    return not_written(path, read.error().message);
  return write_text_file(path, text);
}

}  // namespace vitrine::document

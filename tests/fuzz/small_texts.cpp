#include "fuzz/small_texts.hpp"

#include <tuple>

#include "editor/model/scene_file.hpp"
#include "engine/platform/input_script.hpp"
#include "fuzz/harness.hpp"
#include "game/wire/address.hpp"
#include "project/build/kit.hpp"
#include "project/build/report.hpp"
#include "project/document/project.hpp"
#include "support/files.hpp"

namespace vitrine::fuzz {
namespace {

void read_as_project(std::string_view text) {
  const Result<document::Project> project = document::parse_project(text, "project.vitrine");
  if (!project) return;
  const Result<document::Project> again = document::parse_project(to_text(*project), "again");
  require_success(again);
  require(*again == *project, "writing a project changes it");
  Input input;
  for (const document::Action& action : project->actions)
    std::ignore = input.bind(action.name, action.bindings);
}

void play_as_input(std::string_view text) {
  Input input;
  require_success(input.bind("jump", {"key:Space"}));
  Result<runtime::InputScript> script = runtime::InputScript::parse(text, "input", input);
  if (!script) return;
  for (const std::uint64_t frame : {0U, 1U, 2U, 1000U, 3U}) {
    script->play(frame, input);
    input.begin_frame();
  }
}

void read_as_kit(std::string_view text) {
  static const test::TempFolder folder;
  require_success(document::write_text_file(folder.file("share/vitrine/kit.txt"), text));
  std::ignore = project::find_kit(folder.path());
}

void recover_from(std::string_view text) {
  const test::TempFolder folder;
  {
    editing::SceneFile ended(folder.path(), "a.scene");
    require_success(ended.autosave({}));
  }
  for (const auto& entry : project::fs::directory_iterator(folder.file(".vitrine/recovery"))) {
    if (entry.path().extension() != ".unsaved") continue;
    folder.write(".vitrine/recovery/" + entry.path().filename().string(), text);
  }
  std::ignore = editing::scene_to_recover(folder.path());
  editing::SceneFile next(folder.path(), "a.scene");
  require(next.can_recover(), "a copy of unsaved edits is not found");
  std::ignore = next.read_recovery();
}

void read_as_one_line(std::string_view line) {
  const project::Message message = project::parse_message(line);
  require(message.line >= 0 && message.column >= 0 && line.find(message.file) != line.npos,
          "a message points at a place that it does not name");
  std::ignore = wire::parse_address(line);
}

}  // namespace

void read_as_small_texts(std::string_view text) {
  read_as_one_line(text.substr(0, text.find('\n')));
  read_as_project(text);
  play_as_input(text);
  // These need files, which are too slow to write for every input.
  if (text.starts_with("kit")) read_as_kit(text);
  if (text.starts_with("# Unsaved")) recover_from(text);
}

}  // namespace vitrine::fuzz

#include "engine/script/scripts.hpp"

#include "base/paths.hpp"
#include "engine/script/entities.hpp"
#include "engine/script/globals.hpp"
#include "engine/script/scripts_state.hpp"
#include "project/document/text_file.hpp"

#include <vitrine/engine/scene.hpp>

#include <filesystem>

namespace vitrine::script {
namespace {

ScriptOptions with_folder(ScriptOptions options) {
  if (options.folder.empty()) options.folder = ".";
  return options;
}

// So that a mistake shows when the file is saved, and not at the first spawn.
std::vector<Message> check_prefabs(Context& context, std::span<const Declarations* const> files) {
  std::vector<Message> problems;
  for (const Declarations* file : files) {
    for (const PrefabDeclaration& prefab : file->prefabs) {
      try {
        check_prefab(context, prefab.contents);
      } catch (const Failure& failure) {
        lua_settop(context.main(), 0);
        context.report(problems.emplace_back(
            error_at(prefab.place, join({"in the prefab ", prefab.name, ": ", failure.what()}))));
      }
    }
  }
  return problems;
}

}  // namespace

std::string to_string(const Message& message) {
  if (message.file.empty()) return message.text;
  return join({message.file, message.line > 0 ? ":" + std::to_string(message.line) : "", ": ",
               message.text});
}

Scripts::State::State(World& world, Schedule& schedule, ScriptOptions given)
    : options(with_folder(std::move(given))),
      context(world, options),
      inner(open_globals(context)),
      loader(context, options.folder),
      installation(context, schedule) {
  static_cast<void>(world.id<Disabled>());
  static_cast<void>(world.id<ChildOf, Role::relation>());
  watcher.watch_folder(options.folder + "/scripts", {".lua"});
}

Scripts::Scripts(World& world, Schedule& schedule, ScriptOptions options)
    : state_(std::make_unique<State>(world, schedule, std::move(options))) {}

Scripts::~Scripts() = default;

Status Scripts::load() {
  state_->installation.withdraw();
  state_->loader.load();
  const std::vector<const Declarations*> files = state_->loader.declarations();
  state_->prefab_problems = check_prefabs(state_->context, files);
  if (!state_->options.edit_mode) state_->installation.install(files);
  if (state_->context.engine != nullptr) forget_prefabs(state_->context.world);
  const std::vector<Message> all = problems();
  if (all.empty()) return {};
  return Error{to_string(all.front())};
}

bool Scripts::poll() {
  if (!state_->options.edit_mode) state_->loader.add_missing_resources();
  const auto now = std::chrono::steady_clock::now();
  if (now < state_->next_look) return false;
  state_->next_look = now + std::chrono::milliseconds{100};
  if (state_->watcher.changes().empty()) return false;
  static_cast<void>(load());  // Its mistakes have been reported.
  return true;
}

Result<std::string> Scripts::evaluate(std::string_view text) {
  Context& context = state_->context;
  lua_State* lua = context.main();
  const Guard guard{context};
  std::string printed;
  state_->inner.push(lua);
  push_field(lua, -1, "evaluate");
  lua_remove(lua, -2);
  push_text(lua, text);
  context.printed = &printed;
  const std::optional<Message> problem = context.call(1, 0, {});
  context.printed = nullptr;
  if (problem) return Error{join({printed, printed.empty() ? "" : "\n", to_string(*problem)})};
  return printed;
}

std::vector<Message> Scripts::problems() const {
  std::vector<Message> all = state_->loader.problems();
  for (const std::vector<Message>& more :
       {state_->prefab_problems, state_->installation.problems()})
    all.insert(all.end(), more.begin(), more.end());
  return all;
}

std::string Scripts::annotations() const { return make_annotations(state_->context.world); }

Status Scripts::write_annotations() const {
  const std::string& folder = state_->options.folder;
  Status written = document::write_text_file(folder + "/.vitrine/vitrine.lua", annotations());
  const std::string settings = folder + "/.luarc.json";
  std::error_code ignored;  // Writing the file says what is wrong.
  if (!written || std::filesystem::exists(detail::native_path(settings), ignored)) return written;
  return document::write_text_file(settings, R"({
  "runtime.version": "Lua 5.4",
  "runtime.path": ["scripts/?.lua"],
  "workspace.library": [".vitrine/vitrine.lua"]
}
)");
}

}  // namespace vitrine::script

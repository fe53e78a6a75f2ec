#include "engine/host/game.hpp"

#include "base/paths.hpp"
#include "engine/host/game_library.hpp"
#include "project/document/project.hpp"

namespace vitrine::host {

Result<std::unique_ptr<Game>> Game::load(const GameOptions& options) {
  const Result<document::Project> project = document::read_project(options.engine.project);
  if (!project) return project.error();
  // Before the library, whose headers may ask that every later World attach itself.
  std::unique_ptr<Game> game(new Game(options.engine));
  game->name_ = project->name;
  if (options.prepare) options.prepare(game->engine_);

  if (!options.library.empty()) {
    const Result<EntryPoint> entry_point = load_game_library(options.library);
    if (!entry_point) return entry_point.error();
    (*entry_point)(game->engine_);
  }
  game->scripts_.emplace(game->engine_, script::ScriptOptions{.folder = options.engine.project,
                                                              .edit_mode = options.engine.editing});
  static_cast<void>(game->scripts_->load());
  if (options.engine.watch_files) game->write_annotations();
  return game;
}

Probe& Game::attach_probe(ProbeOptions options) {
  if (options.name.empty()) options.name = name_;
  return probe_.emplace(engine_.world(), std::move(options));
}

// For completion in code editors. A project that cannot be written to runs without them.
void Game::write_annotations() {
  std::error_code ignored;
  const std::filesystem::path folder = detail::native_path(engine_.options().project);
  if (std::filesystem::is_directory(folder / "scripts", ignored)) {
    static_cast<void>(scripts_->write_annotations());
  }
}

bool Game::step() {
  if (engine_.options().watch_files && scripts_->poll()) write_annotations();
  return engine_.step();
}

}  // namespace vitrine::host

#include "engine/script/loader.hpp"

#include "base/paths.hpp"
#include "base/text/text.hpp"
#include "base/watch/file_watcher.hpp"

#include <algorithm>
#include <filesystem>

namespace vitrine::script {
namespace {

// From the project's folder: "scripts/enemies/bat.lua".
std::set<std::string> list_scripts(const std::string& folder) {
  const std::filesystem::path root = detail::native_path(folder) / "scripts";
  const std::size_t root_size = root.generic_u8string().size();
  const std::string endings[] = {".lua"};
  std::set<std::string> names;
  for (const std::string& path : watch::files_below(detail::utf8_path(root), endings)) {
    names.insert("scripts" + path.substr(root_size));
  }
  return names;
}

// Windows and macOS would take "Scripts" for the folder, so a project from there may have it.
std::optional<std::string> misspelt_scripts_folder(const std::string& folder) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (fs::exists(detail::native_path(folder) / "scripts", error)) return {};
  for (fs::directory_iterator at{detail::native_path(folder), error}, end; !error && at != end;
       at.increment(error)) {
    std::string name = detail::utf8_path(at->path().filename());
    if (text::lower_case(name) == "scripts") return name;
  }
  return {};
}

// With no byte-order mark, and one kind of line end.
Result<std::string> read_script(const std::string& path) {
  const Result<std::string> file = text::read_utf8_file(path);
  if (!file) return file.error();
  std::string text;
  char previous = 0;
  for (const char letter : *file) {
    if (letter != '\n' || previous != '\r') text += letter == '\r' ? '\n' : letter;
    previous = letter;
  }
  return text;
}

void copy_entries(lua_State* lua, int from, int to) {
  for (lua_pushnil(lua); lua_next(lua, from) != 0;) {
    lua_pushvalue(lua, -2);
    lua_insert(lua, -2);
    lua_rawset(lua, to);
  }
}

void restore_entries(lua_State* lua, int saved, int table) {
  for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
    lua_pushvalue(lua, -2);
    lua_pushnil(lua);
    lua_rawset(lua, table);
  }
  copy_entries(lua, saved, table);
}

std::vector<std::pair<std::string, Place>> declared_names(const Declarations& file) {
  std::vector<std::pair<std::string, Place>> names;
  for (const auto& type : file.types) names.emplace_back("the type " + type.name, type.place);
  for (const auto& one : file.prefabs) names.emplace_back("the prefab " + one.name, one.place);
  for (const auto& one : file.systems) names.emplace_back("the system " + one.name, one.place);
  return names;
}

}  // namespace

Loader::Loader(Context& context, std::string folder)
    : context_(context), folder_(std::move(folder)) {
  context.loader = this;
}

void Loader::load() {
  context_.forget_names();
  read_files();
  mark_dependents();
  for (auto& [name, file] : files_) run(name, file);
  // The later of two files gives way, unless it had the name first.
  for (auto at = files_.rbegin(); at != files_.rend(); ++at) {
    File& file = at->second;
    if (file.fresh && (file.problem = find_clash(file))) file.fresh.reset();
  }
  for (auto& [name, file] : files_) {
    if (file.fresh) file.problem = define_types(*file.fresh);
    if (file.fresh && !file.problem) file.good = std::move(file.fresh);
    file.fresh.reset();
    if (!file.problem) continue;
    if (file.good) file.problem->text += " (the last good version of the file stays in use)";
    context_.report(*file.problem);
  }
  index_declarations();
}

void Loader::read_files() {
  const std::set<std::string> names = list_scripts(folder_);
  if (const std::optional<std::string> name = misspelt_scripts_folder(folder_))
    context_.report(
        {LogLevel::warning, "rename this folder to scripts, or none of it is run", *name});
  deleted_.clear();
  for (const auto& [name, file] : files_) {
    if (!names.contains(name)) deleted_.push_back(name);
  }
  context_.prefabs.clear();
  for (const std::string& name : deleted_) files_.erase(name);
  for (const std::string& name : names) {
    File& file = files_[name];
    const Result<std::string> text = read_script(join({folder_, "/", name}));
    file.due = text && (file.problem || !file.good || *text != file.text);
    if (text) {
      file.text = *text;
    } else {
      file.problem = error_at({name}, text.error().message);
    }
  }
}

void Loader::mark_dependents() {
  const auto changed = [&](const std::string& name) {
    const auto file = files_.find(name);
    return file != files_.end() ? file->second.due : std::ranges::count(deleted_, name) != 0;
  };
  for (bool grew = true; std::exchange(grew, false);) {
    for (auto& [name, file] : files_) {
      if (!file.due && !file.problem && std::ranges::any_of(file.good->required, changed))
        grew = file.due = true;
    }
  }
}

void Loader::run(const std::string& name, File& file) {
  if (!std::exchange(file.due, false)) return;
  const Guard guard{context_};
  lua_State* lua = context_.main();
  const int top = lua_gettop(lua);
  const std::string chunk = join({"@", name});
  file.problem = context_.compile(file.text, chunk);
  if (file.problem) return;
  file.fresh = std::make_unique<Declarations>();
  file.fresh->source = std::make_shared<Source>(name, file.text);
  lua_settop(lua, top);
  lua_pushglobaltable(lua);
  lua_newtable(lua);
  copy_entries(lua, top + 1, top + 2);

  Declarations* outer = std::exchange(context_.loading, file.fresh.get());
  file.running = true;
  file.problem = context_.compile(file.fresh->source->text(), chunk);
  if (!file.problem) file.problem = context_.call(0, 1, {name});
  file.running = false;
  context_.loading = outer;
  if (file.problem) {
    restore_entries(lua, top + 2, top + 1);
    file.fresh.reset();
  } else {
    file.fresh->result = {lua, -1};
  }
  lua_settop(lua, top);
}

std::optional<Message> Loader::find_clash(const File& file) const {
  std::map<std::string, Place> taken;
  for (const auto& [name, other] : files_) {
    if (&other == &file || other.newest() == nullptr) continue;
    for (const auto& entry : declared_names(*other.newest())) taken.insert(entry);
  }
  for (const auto& [name, place] : declared_names(*file.fresh)) {
    const auto [first, is_new] = taken.emplace(name, place);
    if (is_new) continue;
    return error_at(place, join({name, " is already declared at ", first->second.file, ":",
                                 std::to_string(first->second.line)}));
  }
  return {};
}

std::optional<Message> Loader::define_types(Declarations& declared) {
  for (TypeDeclaration& one : declared.types) {
    if (!one.type) continue;
    const Result<ComponentId> id =
        context_.world.redefine(std::move(*one.type), one.options, one.role);
    one.type.reset();
    if (!id) return error_at(one.place, id.error().message);
  }
  return {};
}

void Loader::index_declarations() {
  context_.forget_names();
  resources_.clear();
  for (const Declarations* file : declarations()) {
    for (const PrefabDeclaration& prefab : file->prefabs)
      context_.prefabs[prefab.name] = &prefab.contents;
    for (const TypeDeclaration& type : file->types) {
      if (type.role == Role::resource) resources_.push_back(context_.find(type.name, type.role));
    }
  }
  add_missing_resources();
}

void Loader::add_missing_resources() {
  for (const ComponentId resource : resources_) {
    if (std::as_const(context_.world).try_get({}, resource) == nullptr)
      context_.world.add({}, resource);
  }
}

std::vector<const Declarations*> Loader::declarations() const {
  std::vector<const Declarations*> all;
  for (const auto& [name, file] : files_) {
    if (file.good) all.push_back(file.good.get());
  }
  return all;
}

std::vector<Message> Loader::problems() const {
  std::vector<Message> all;
  for (const auto& [name, file] : files_) {
    if (file.problem) all.push_back(*file.problem);
  }
  return all;
}

const Held& Loader::require(std::string_view module) {
  std::string path{module};
  std::replace(path.begin(), path.end(), '.', '/');
  const std::string stem = join({"scripts/", path, "."});
  path = stem + "lua";
  auto found = files_.find(path);
  if (found == files_.end()) {
    found = std::ranges::find_if(files_, [&](const auto& entry) {
      return entry.first.size() == path.size() && entry.first.starts_with(stem);
    });
  }
  if (found == files_.end()) {
    std::vector<std::string> names;
    for (const auto& entry : files_) names.push_back(entry.first);
    fail({"there is no file ", path, text::suggestion(path, names)});
  }
  path = found->first;
  File& file = found->second;
  if (file.running) fail({path, " is still loading; files cannot require each other in a circle"});
  if (context_.loading != nullptr) context_.loading->required.insert(path);
  run(path, file);
  if (file.newest() == nullptr) fail({path, " did not load"});
  return file.newest()->result;
}

std::shared_ptr<const Source> Loader::source_of(const std::string& file) const {
  const auto found = files_.find(file);
  // After a failure, a function in a shared table may come from either version.
  if (found == files_.end() || found->second.problem || found->second.due) return nullptr;
  return found->second.newest() != nullptr ? found->second.newest()->source : nullptr;
}

}  // namespace vitrine::script

// Keeps the Lua state in step with the files. A saved file runs again, and so do those that require
// it; the globals stay. One that fails leaves them, and its declarations, as they were.
#pragma once

#include "engine/script/declarations.hpp"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace vitrine::script {

class Loader {
 public:
  Loader(Context& context, std::string folder);

  // Runs what has changed, and defines its types.
  void load();
  // The last good version of each file, in order of name.
  [[nodiscard]] std::vector<const Declarations*> declarations() const;
  [[nodiscard]] std::vector<Message> problems() const;
  // A rewind or a loaded save may be from before a resource was declared.
  void add_missing_resources();

  // What scripts/a/b.lua returned, for "a.b". It runs first if it is due to.
  [[nodiscard]] const Held& require(std::string_view module);
  [[nodiscard]] std::shared_ptr<const Source> source_of(const std::string& file) const;

 private:
  struct File {
    std::string text;
    bool due = false;
    bool running = false;
    std::unique_ptr<Declarations> good;
    std::unique_ptr<Declarations> fresh;  // It has run, and is not yet in effect.
    std::optional<Message> problem;

    [[nodiscard]] Declarations* newest() const { return fresh ? fresh.get() : good.get(); }
  };

  void read_files();
  void mark_dependents();
  void run(const std::string& name, File& file);
  [[nodiscard]] std::optional<Message> find_clash(const File& file) const;
  [[nodiscard]] std::optional<Message> define_types(Declarations& declared);
  void index_declarations();

  Context& context_;
  std::string folder_;
  std::map<std::string, File> files_;
  std::vector<ComponentId> resources_;
  std::vector<std::string> deleted_;
};

}  // namespace vitrine::script

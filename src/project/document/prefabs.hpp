// What a document's objects come to once their prefabs are read. The instance
//
//   object boss   prefab "orc.prefab"   Health hp = 50
//
// gives the node `boss`, whose layers are the prefab's root and then those lines, and a node such
// as `boss/axe` for each other object in the prefab.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "project/document/document.hpp"

namespace vitrine::document {

// What one file says about a node.
struct Layer {
  const Document* document = nullptr;
  const Object* object = nullptr;
  // Within a prefab: the id of its root in its own file, what that has become, and what goes before
  // its other ids.
  std::string_view root;
  ObjectId self;
  std::string prefix;

  // The node that this layer means by `id`.
  [[nodiscard]] ObjectId resolve(std::string_view id) const;
};

// It points into the document and the PrefabLibrary, and lasts until either changes.
struct Node {
  ObjectId id;
  ObjectId parent;
  std::string_view name;
  double order = 0;
  std::vector<Layer> layers;  // Each overrides those before it.
};

struct Problem {
  bool fatal = false;  // A game does not load such a scene; the editor shows what it can.
  std::string message;
  ObjectId object;
};

// Relative, with / between its parts, and not leading out of the folder.
[[nodiscard]] bool stays_in_project(std::string_view path);

// Reads the prefabs of one project folder, each once.
class PrefabLibrary {
 public:
  // What a prefab comes to with those in it, before any part is removed.
  struct Extent {
    std::size_t objects = 0;
    std::uint64_t bytes = 0;
    std::size_t depth = 0;
  };
  struct Prefab {
    Document document;
    std::vector<Node> nodes;  // The root comes first, and parents before their children.
    std::vector<Problem> problems;
    Extent extent;
  };

  explicit PrefabLibrary(std::string folder = {}) : folder_(std::move(folder)) {}

  [[nodiscard]] const std::string& folder() const { return folder_; }
  Result<const Prefab*> get(std::string_view path);
  // Makes no nodes, so a few files that multiply each other are refused before they fill memory.
  Result<Extent> measure(std::string_view path);
  // The paths asked for so far, found or not.
  [[nodiscard]] std::vector<std::string> paths() const;
  // Makes `text` stand for the file, for one that is not saved yet. Empty text undoes that.
  void set_text(const std::string& path, std::string text);
  void forget();
  // Reads a scene or prefab afresh, from its file or from the text that stands for it.
  Result<Document> read_file(std::string_view path) const;
  // The same folder and texts, with nothing read yet.
  [[nodiscard]] PrefabLibrary fresh() const;

 private:
  Result<Prefab*> find_or_read(std::string_view path);
  Result<std::unique_ptr<Prefab>> read(std::string_view path);

  std::string folder_;
  std::map<std::string, std::string, std::less<>> texts_;
  std::map<std::string, Result<std::unique_ptr<Prefab>>, std::less<>> prefabs_;
  std::set<std::string> asked_;
  std::vector<std::string> reading_;
};

// Appends the object's node, and then those of its parts, parents first.
void expand(const Document& document, const Object& object, PrefabLibrary& prefabs,
            std::vector<Node>& nodes, std::vector<Problem>& problems);

// Every node: each parent, then its children in order. A child of a part that is gone is given to
// the instance.
[[nodiscard]] std::vector<Node> expand(const Document& document, PrefabLibrary& prefabs,
                                       std::vector<Problem>& problems);

}  // namespace vitrine::document

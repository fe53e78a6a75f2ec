// The scene or prefab that is open in the editor: its document, which is the truth, and its
// history. The functions of operations.hpp and prefab_edits.hpp change it.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_set>
#include <utility>
#include <vector>

#include "base/guards.hpp"
#include "editor/model/catalog.hpp"
#include "engine/editor_link/value_check.hpp"
#include "project/document/body.hpp"
#include "project/document/prefabs.hpp"

namespace vitrine::editing {

using document::ObjectId;

// Edits in a row with the same gesture, such as the moves of one drag, are one step of the history.
// 0 is none.
using Gesture = std::uint64_t;

class Scene : detail::Immovable {
 public:
  // `folder` is the project's. With a seed, new objects get the same ids each time.
  Scene(document::Document document, std::string folder, std::optional<std::uint64_t> seed = {});

  [[nodiscard]] const document::Document& document() const { return document_; }
  [[nodiscard]] const std::string& path() const { return document_.file; }
  [[nodiscard]] bool is_prefab() const { return document_.kind == document::FileKind::prefab; }
  [[nodiscard]] document::PrefabLibrary& prefabs() const { return prefabs_; }
  [[nodiscard]] const std::shared_ptr<const Catalog>& catalog() const { return catalog_; }
  void set_catalog(std::shared_ptr<const Catalog> catalog) { catalog_ = std::move(catalog); }
  // It asks the game's code, and may set a new catalog meanwhile.
  using Checker = std::function<Status(ValueCheck)>;
  void set_checker(Checker checker) { checker_ = std::move(checker); }
  void set_path(std::string path) { document_.file = std::move(path); }
  // After a prefab's file has changed.
  void reload_prefabs();

  // ---- Objects, the parts of prefab instances among them

  // Its name, parent and layers. It lasts until the next change.
  [[nodiscard]] std::optional<document::Node> node(std::string_view id) const;
  [[nodiscard]] bool exists(std::string_view id) const { return node(id).has_value(); }
  // In order. An empty id gives the roots.
  [[nodiscard]] std::vector<ObjectId> children(const ObjectId& id) const;
  // With what its prefab gives, but without defaults. An empty id gives the resources.
  [[nodiscard]] std::vector<document::Component> components(std::string_view id) const;
  // What its prefab gives alone.
  [[nodiscard]] std::vector<document::Component> inherited(std::string_view id) const;
  // What the document itself says about it. All three spell types as the catalog does.
  [[nodiscard]] std::vector<document::Component> own_components(std::string_view id) const;
  // The blocks of the document that override an instance's parts.
  [[nodiscard]] std::vector<ObjectId> overridden_parts(const ObjectId& instance) const;

  // ---- History

  // Makes all that `work` does one step; if it fails, nothing has changed. Calls may nest, and the
  // outermost gives the label.
  Status edit(std::string label, Gesture gesture, const std::function<Status()>& work);
  // The same for work that returns a Result, such as the object that it has made.
  template <class Work>
  auto make(std::string label, Work work) {
    decltype(work()) made = Error{};
    static_cast<void>(edit(std::move(label), 0, [&] {
      made = work();
      return made ? Status{} : made.error();
    }));
    return made;
  }
  // Such as "Set Transform.position"; empty if there is nothing to undo or redo.
  [[nodiscard]] std::string undo_label() const;
  [[nodiscard]] std::string redo_label() const;
  // An error means that the step was taken, but for a prefab's file that has changed since.
  Status undo();
  Status redo();
  // Takes back a gesture that is under way, and leaves nothing to redo.
  void cancel(Gesture gesture);
  // Becomes `document`, as one step.
  void replace(std::string label, document::Document document);

  [[nodiscard]] bool dirty() const { return state() != saved_state_; }
  void mark_saved();
  // Prefabs are written at once. So undo may take from one what the saved scene relies on, and
  // Apply may give it an object that the saved scene has too. This puts such files back, for when
  // the edits are given up. Within edit(), it can be undone.
  Status restore_saved_prefabs();
  [[nodiscard]] std::vector<std::string> prefabs_to_restore() const;
  void mark_unsaved() { saved_state_ = ~std::uint64_t{0}; }
  // Grows with every change, undo and redo.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  struct Changes {
    std::unordered_set<ObjectId> objects;  // Added, changed or gone.
    bool prefabs = false;
  };
  // Since the last call. For the Session, which passes them on.
  [[nodiscard]] Changes take_changes() { return std::exchange(changes_, {}); }

  // ---- For operations, within edit()

  [[nodiscard]] ObjectId new_id() { return random_id(document_, random_); }
  // The document's own block, or an empty one for a part that has none.
  [[nodiscard]] document::Object own_object(const ObjectId& id) const;
  // A part's block that says nothing is dropped.
  void put(document::Object object);
  void erase(const ObjectId& id);
  // Call it before changing a component's values. The edit fails if the game's code refuses them.
  void check_afterwards(const ObjectId& id, const std::string& type, const ObjectId& target);
  // At once. Undo puts back what was there.
  Status write_prefab(const std::string& path, const document::Document& prefab);

 private:
  struct FileChange {
    std::string path;
    std::optional<std::string> now;
    std::optional<std::string> other;
  };
  // It holds the versions that the document does not: swapping them is both undo and redo.
  struct Step {
    std::string label;
    Gesture gesture = 0;
    std::uint64_t state = 0;  // after it
    document::IdMap<std::optional<document::Object>> objects;
    std::vector<FileChange> files;
    std::size_t bytes = 0;
  };
  struct ByOrder {
    bool operator()(const document::Object* a, const document::Object* b) const;
  };
  struct Index {
    std::map<ObjectId, std::set<const document::Object*, ByOrder>> children;
    std::set<ObjectId> parts;
  };

  [[nodiscard]] std::uint64_t state() const;
  [[nodiscard]] const Index& index() const;
  void list(const document::Object& object, bool present) const;
  [[nodiscard]] std::vector<document::Node> expanded(std::string_view owner) const;
  [[nodiscard]] std::vector<document::Component> read_layer(const document::Layer& layer) const;
  void exchange(const ObjectId& id, std::optional<document::Object>& other);
  void record(const ObjectId& id, std::optional<document::Object> object);
  Status check_unchanged(const FileChange& file) const;
  Status exchange(FileChange& file);
  // All or none, but for those that someone else has changed: they leave the step, and are named in
  // `left_out`.
  Status exchange_files(Step& step, Status& left_out);
  void exchange_objects(Step& step);
  Status check_edit();
  void commit(Step step);
  void protect_saved_prefabs(Step& undone);
  void protect_saved_objects(const Step& done);
  [[nodiscard]] bool was_saved(const ObjectId& id) const;

  document::Document document_;
  mutable document::PrefabLibrary prefabs_;
  mutable std::optional<Index> index_;  // Made when it is first needed, so that opening is quick.
  std::shared_ptr<const Catalog> catalog_;
  Checker checker_;
  std::mt19937_64 random_;

  std::deque<Step> undo_;
  std::deque<Step> redo_;
  std::optional<Step> open_step_;
  // By object, type and target: the lines before the open step.
  std::map<std::tuple<ObjectId, std::string, ObjectId>, std::vector<document::Field>> unchecked_;
  std::size_t history_bytes_ = 0;
  std::uint64_t revision_ = 0;
  std::uint64_t oldest_state_ = 0;
  std::uint64_t saved_state_ = 0;
  std::map<std::string, FileChange> saved_prefabs_;  // `other` suits the saved scene.
  Changes changes_;
};

}  // namespace vitrine::editing

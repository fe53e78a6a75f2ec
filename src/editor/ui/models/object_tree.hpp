// The scene's objects as rows: a tree, or what a search finds. Only the order of the rows is kept;
// names and icons are looked up while they are on screen.
#pragma once

#include <optional>
#include <unordered_set>
#include <vector>

#include "console/ui/widgets/grid_model.hpp"
#include "editor/ui/state.hpp"

namespace vitrine::editor {

// Never empty.
[[nodiscard]] QString name_of(const editing::Scene& scene, const ObjectId& id);
[[nodiscard]] app::Icon icon_of(const editing::Scene& scene, const ObjectId& id);
// The file that the object is an instance of, or a part of; or nothing.
[[nodiscard]] std::string prefab_of(const editing::Scene& scene, const ObjectId& id);
// Those whose name holds `text`, or that have a component of just that name; sorted by name.
[[nodiscard]] std::vector<ObjectId> find_objects(const editing::Scene& scene, const QString& text);

class ObjectTree : public app::GridModel {
 public:
  explicit ObjectTree(const State& state) : state_(state) {}

  // Call it after any of the following, and when the scene has changed.
  void lay_out();
  void search(QString text) { search_ = std::move(text); }
  void toggle(const ObjectId& id);
  void close_all() { open_.clear(); }
  // Opens its ancestors. False if they were open.
  bool reveal(const ObjectId& id);

  [[nodiscard]] bool searching() const { return !search_.isEmpty(); }
  [[nodiscard]] const ObjectId& id_at(std::size_t row) const { return rows_[row].id; }

  [[nodiscard]] std::vector<app::GridColumn> columns() const override {
    return {{.title = "Object", .stretch = true}};
  }
  [[nodiscard]] std::size_t row_count() const override { return rows_.size(); }
  [[nodiscard]] app::Cell cell(std::size_t row, std::size_t column) const override;

 private:
  struct Row {
    ObjectId id;
    int depth = 0;
    mutable std::optional<std::size_t> children;  // Counted when it is first seen.
  };

  const State& state_;
  std::vector<Row> rows_;
  std::unordered_set<ObjectId> open_;
  QString search_;
};

}  // namespace vitrine::editor

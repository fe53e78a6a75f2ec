// Lets the console's value tree edit objects of the scene: each edit becomes an operation, for all
// of the objects at once.
#pragma once

#include <vector>

#include "console/ui/panels/value_tree_view.hpp"
#include "editor/model/prefab_edits.hpp"
#include "editor/ui/state.hpp"

namespace vitrine::editor {

class SceneKeeper : public app::TreeKeeper {
 public:
  using Line = app::ValueTree::Line;

  explicit SceneKeeper(State& state) : state_(state) {}

  // Edits reach these objects from now on.
  [[nodiscard]] app::Inspection inspect(std::vector<ObjectId> ids);
  [[nodiscard]] const std::vector<ObjectId>& ids() const { return ids_; }
  // Of the instance that the last of them belongs to.
  [[nodiscard]] const std::vector<editing::Override>& overrides() const { return overrides_; }

  [[nodiscard]] QString obstacle() const override { return state_.obstacle(); }
  Status set(const app::EditTarget& target, std::string_view text, std::uint64_t gesture) override;
  bool offer_choices(const app::EditTarget& target, QPoint place) override;
  void adorn(const Line& line, std::size_t column, app::Cell& cell) const override;
  void fill_menu(QMenu& menu, const Line& line) override;
  void remove(const Line& line) override;
  void follow(Entity link) override;

 private:
  [[nodiscard]] editing::ComponentKey key_of(const Line& line) const;
  [[nodiscard]] std::vector<editing::Override> overrides_at(const Line& line) const;
  void add_field_items(QMenu& menu, const Line& line);

  State& state_;
  std::vector<ObjectId> ids_;
  editing::ObjectNumbers numbers_;
  std::vector<editing::Override> overrides_;
  editing::Gesture last_gesture_ = 0;
};

}  // namespace vitrine::editor

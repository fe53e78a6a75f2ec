#pragma once

#include <vitrine/schema.hpp>

#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "game/snapshot/record_layouts.hpp"

namespace vitrine::detail {

// Follows the components that each snapshot declares. While they are those of the last snapshot,
// declaring is a comparison and the Schema is shared. Either way the Schema depends only on this
// snapshot's declarations.
class SchemaCache {
 public:
  explicit SchemaCache(SnapshotText text);

  ComponentIndex declare(const TypeInfo& type, SchemaComponent component);
  [[nodiscard]] std::size_t declared() const { return declared_; }
  [[nodiscard]] const SchemaComponent& component(ComponentIndex index) const {
    return components_[index];
  }
  // Valid until finish().
  [[nodiscard]] const CopyPlan& plan(ComponentIndex index) const {
    return layouts_->plan(components_[index].type);
  }

  [[nodiscard]] SharedValues& shared_values() const { return layouts_->shared_values(); }

  [[nodiscard]] std::shared_ptr<const Schema> finish();

 private:
  struct Declaration {
    const TypeInfo* type;
    SchemaComponent component;
  };

  void append(Declaration declaration);
  void drop_undeclared();

  std::vector<Declaration> declarations_;
  std::size_t declared_ = 0;  // by this snapshot so far
  std::unique_ptr<RecordLayouts> layouts_;
  std::unique_ptr<RecordLayouts> replaced_layouts_;  // An open table may still use its plans.
  std::vector<SchemaComponent> components_;
  std::set<std::pair<Role, std::string>> names_;
  std::shared_ptr<const Schema> schema_;  // null when out of date
};

}  // namespace vitrine::detail

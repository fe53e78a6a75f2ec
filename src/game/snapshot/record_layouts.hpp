#pragma once

#include <vitrine/schema.hpp>
#include <vitrine/snapshot_writer.hpp>
#include <vitrine/type_info.hpp>

#include <deque>
#include <memory>
#include <unordered_map>
#include <vector>

#include "game/snapshot/copy_plan.hpp"
#include "game/snapshot/plain_alternatives.hpp"

namespace vitrine::detail {

// Decides how each live type is stored: its SchemaType, and the CopyPlan that writes it. Indices
// depend only on the order in which types are added, and adding never changes an earlier type.
class RecordLayouts {
 public:
  explicit RecordLayouts(SnapshotText text)
      : text_(text), shared_(std::make_shared<SharedValues>(is_for_saves())) {}
  // With no types, but the same shared objects.
  [[nodiscard]] RecordLayouts afresh() const {
    RecordLayouts fresh(text_);
    fresh.shared_ = shared_;
    return fresh;
  }

  // Adds the type and all that it is made of.
  TypeIndex add(const TypeInfo& type);

  [[nodiscard]] const std::vector<SchemaType>& types() const { return types_; }
  [[nodiscard]] const CopyPlan& plan(TypeIndex type) const { return plans_[type]; }
  [[nodiscard]] SharedValues& shared_values() const { return *shared_; }
  // Call it between two snapshots.
  void forget_shared_values() { shared_->clear(); }

 private:
  TypeIndex reserve(const TypeInfo& type);
  TypeIndex add_empty(const TypeInfo* waiting);
  TypeIndex lay_out(const TypeInfo& type);
  void lay_out_structure(const TypeInfo& type, SchemaType& stored, CopyPlan& plan);
  void lay_out_array(const TypeInfo& type, SchemaType& stored, CopyPlan& plan);
  void lay_out_sequence(const TypeInfo& type, SchemaType& stored, CopyPlan& plan);
  void lay_out_proxy(const TypeInfo& type, SchemaType& stored, CopyPlan& plan);
  void lay_out_variant(const TypeInfo& type, SchemaType& stored, CopyPlan& plan);
  [[nodiscard]] bool is_for_saves() const { return text_ == SnapshotText::none; }
  [[nodiscard]] bool wants_text(const TypeInfo& type) const;

  SnapshotText text_;
  std::shared_ptr<SharedValues> shared_;
  std::unordered_map<const TypeInfo*, TypeIndex> indices_;
  std::vector<const TypeInfo*> waiting_;  // by index; null once laid out
  std::vector<SchemaType> types_;
  std::deque<CopyPlan> plans_;
  std::deque<CopyPlan> alternatives_;
  std::deque<PlainAlternatives> plain_alternatives_;
};

}  // namespace vitrine::detail

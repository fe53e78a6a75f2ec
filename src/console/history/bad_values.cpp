#include "console/history/bad_values.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/lists.hpp"
#include "console/query/debug_fields.hpp"
#include "game/snapshot/block_layout.hpp"

namespace vitrine::diagnosis {
namespace {

using analysis::Value;

bool can_be_bad(Kind kind) { return is_floating(kind) || kind == Kind::entity; }

// Whether each type holds a float or an entity somewhere.
std::vector<bool> types_worth_reading(const Schema& schema) {
  std::vector<bool> worth =
      mapped<bool>(schema.types, [](const SchemaType& type) { return can_be_bad(type.kind); });
  analysis::mark_holders(schema, worth);
  return worth;
}

class BadValueScan {
 public:
  BadValueScan(const analysis::View& view, const std::function<void(const BadValue&)>& visit)
      : view_(view), schema_(view.schema()), visit_(visit), worth_(types_worth_reading(schema_)) {}

  void scan(ComponentIndex component, const Block& block, const Column& column) {
    const TypeIndex type = schema_.components[component].type;
    if (!worth_[type] || schema_.components[component].role == Role::event) return;
    leaves_.clear();
    const bool flat = flatten(type, 0);
    const std::size_t stride = schema_.types[type].size;
    if (flat && std::none_of(leaves_.begin(), leaves_.end(), [&](const Leaf& leaf) {
          return any_bad(leaf.kind, column.records.data() + leaf.offset, stride, block.rows);
        })) {
      return;
    }
    for (std::uint32_t i = 0; i < block.rows; ++i) {
      walk(component, block.entities.empty() ? Entity() : block.entities[i],
           Value(schema_, type, column.records.data() + i * stride, column.heap));
    }
  }

 private:
  struct Leaf {
    Kind kind;
    std::uint32_t offset;
  };

  // False if the places of the type's floats and entities vary, or are too many to list.
  bool flatten(TypeIndex index, std::uint32_t offset) {
    constexpr std::size_t most_leaves = 256;
    const SchemaType& type = schema_.types[index];
    if (!worth_[index]) return true;
    if (can_be_bad(type.kind)) leaves_.push_back({type.kind, offset});
    if (type.kind == Kind::vector || type.kind == Kind::optional) return false;
    for (std::uint32_t i = 0; type.kind == Kind::array && i < type.count; ++i) {
      if (!flatten(type.element, offset + i * schema_.types[type.element].size)) return false;
    }
    for (const SchemaField& field : type.fields) {
      if (analysis::is_union_member(field)) continue;
      if (!flatten(field.type, offset + field.offset)) return false;
    }
    return leaves_.size() <= most_leaves;
  }

  template <class T, class Test>
  static bool any_of(const std::byte* first, std::size_t stride, std::size_t count, Test test) {
    bool any = false;
    for (std::size_t i = 0; i < count; ++i) any |= test(detail::load_bytes<T>(first + i * stride));
    return any;
  }

  bool any_bad(Kind kind, const std::byte* first, std::size_t stride, std::size_t count) const {
    const auto not_finite = [](auto number) { return !std::isfinite(number); };
    if (kind == Kind::float32) return any_of<float>(first, stride, count, not_finite);
    if (kind == Kind::float64) return any_of<double>(first, stride, count, not_finite);
    return any_of<std::uint64_t>(first, stride, count, [this](std::uint64_t bits) {
      return Entity::from_bits(bits) && !view_.find(Entity::from_bits(bits));
    });
  }

  void walk(ComponentIndex component, Entity holder, Value value) {
    if (!worth_[value.type_index()]) return;
    if (is_link(value)) return follow(component, holder, resolved(value));
    if (can_be_bad(value.kind())) {
      if (!any_bad(value.kind(), value.record(), 0, 1)) return;
      const FindingKind kind = value.kind() == Kind::entity ? FindingKind::dead_reference
                               : std::isnan(value.number().to_double()) ? FindingKind::nan
                                                                        : FindingKind::infinity;
      ++found_;
      return visit_({kind, component, holder, path_, value});
    }
    for (std::uint32_t i = 0, count = value.child_count(); i < count; ++i) {
      if (value.kind() == Kind::structure && analysis::is_union_member(value.type().fields[i])) {
        continue;
      }
      path_.push_back(i);
      walk(component, holder, value.child(i));
      path_.pop_back();
    }
  }

  // A shared object is read once if it is sound, and else again for its first holders. What lies
  // behind further links is found with the holders that store it.
  void follow(ComponentIndex component, Entity holder, Value pointer) {
    constexpr std::size_t most_holders = 1024;
    std::size_t& reads_left = reads_left_.try_emplace(pointer.record(), most_holders).first->second;
    if (reads_left == 0 || std::exchange(in_link_, true)) return;
    const std::size_t found_before = found_;
    walk(component, holder, pointer);
    reads_left = found_ == found_before ? 0 : reads_left - 1;
    in_link_ = false;
  }

  const analysis::View& view_;
  const Schema& schema_;
  const std::function<void(const BadValue&)>& visit_;
  std::vector<bool> worth_;
  std::vector<Leaf> leaves_;
  analysis::ValuePath path_;
  std::map<const std::byte*, std::size_t> reads_left_;
  std::size_t found_ = 0;
  bool in_link_ = false;
};

}  // namespace

void for_each_bad_value(const analysis::View& view,
                        const std::function<void(const BadValue&)>& visit) {
  BadValueScan scan(view, visit);
  for (const detail::BlockRun& run : detail::block_runs(view.linked())) {
    for (const Block& block : run.blocks) {
      for (std::size_t i = 0; i < run.components.size(); ++i)
        scan.scan(run.components[i], block, block.columns[i]);
    }
  }
}

analysis::Field field_of(const analysis::View& view, const BadValue& bad) {
  analysis::Field field = view.whole(bad.component);
  for (const std::uint32_t step : bad.path) field = child_field(view.schema(), field, step);
  return field;
}

}  // namespace vitrine::diagnosis

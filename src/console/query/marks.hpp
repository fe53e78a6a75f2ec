// The two tags that hide an entity from a game's own queries. They go by their full names, so a
// game's own type called Prefab or Disabled is a component like any other.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "console/query/view.hpp"

namespace vitrine::analysis {

inline constexpr std::string_view prefab_name = "vitrine::Prefab";
inline constexpr std::string_view disabled_name = "vitrine::Disabled";

// Cheap to make; the View must outlive it.
class Marks {
 public:
  explicit Marks(const View& view);

  [[nodiscard]] std::optional<ComponentIndex> prefab() const { return prefab_; }
  [[nodiscard]] std::optional<ComponentIndex> disabled() const { return disabled_; }

  [[nodiscard]] bool is_prefab(Row row) const { return has(row, prefab_); }
  [[nodiscard]] bool is_disabled(Row row) const { return has(row, disabled_); }
  [[nodiscard]] std::size_t count_disabled(const RowList& rows) const;
  // "#42 (disabled)", "#42 (prefab)", "#42 (disabled prefab)"; or else the label as it is.
  [[nodiscard]] std::string marked(std::string label, Row row) const;

 private:
  [[nodiscard]] bool has(Row row, std::optional<ComponentIndex> tag) const;

  const View* view_;
  std::optional<ComponentIndex> prefab_;
  std::optional<ComponentIndex> disabled_;
};

// View::count() of each component, less what a query for it would pass over.
[[nodiscard]] std::vector<std::size_t> counts_without_prefabs(const View& view);

}  // namespace vitrine::analysis

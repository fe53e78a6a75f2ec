#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "console/query/view.hpp"

namespace vitrine::analysis {

// same_value() for many values of one component. As far as its two types agree, they are
// flattened once into a list of checks, and each check then runs down a whole column.
class RecordComparer {
 public:
  RecordComparer(const Schema& before, TypeIndex old_type, const Schema& after, TypeIndex new_type,
                 double tolerance);

  // Compares up to 64 earlier values with the later ones that lie in a row from `after` on. Bit i
  // is set if the i-th differ, or if there is no earlier one.
  [[nodiscard]] std::uint64_t differences(std::span<const Stored> before, Value after) const;

 private:
  struct Check {
    enum class Sort : std::uint8_t { bytes, float32, float64, text, general };

    Sort sort;
    std::uint32_t old_offset;
    std::uint32_t new_offset;
    TypeIndex old_type;
    TypeIndex new_type;
    std::uint32_t size;
  };

  void add_checks(Check whole);

  const Schema* before_;
  const Schema* after_;
  std::size_t old_stride_;
  double tolerance_;
  std::vector<Check> checks_;
  mutable ValueComparer values_;
};

}  // namespace vitrine::analysis

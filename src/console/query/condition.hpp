// A query after parsing, with every name looked up: a tree that narrows a set of rows.
#pragma once

#include <compare>
#include <cstdint>
#include <stop_token>
#include <string>
#include <variant>
#include <vector>

#include "console/query/range_scan.hpp"
#include "console/query/view.hpp"

namespace vitrine::analysis {

// The step that `[*]` makes in a path.
inline constexpr std::uint32_t any_element = ~std::uint32_t{0};

enum class Comparator : std::uint8_t {
  equal,
  unequal,
  less,
  at_most,
  greater,
  at_least,
  contains,
  lacks
};

// What a path names.
struct Operand {
  Field field;
  bool size = false;  // The length of the field, rather than its value.
};

struct Condition {
  struct AllOf {
    std::vector<Condition> parts;
  };
  struct AnyOf {
    std::vector<Condition> parts;
  };
  struct NoneOf {
    std::vector<Condition> parts;
  };
  struct Has {
    ComponentIndex component = 0;
  };
  struct Is {
    Entity entity;
    bool any_generation = false;
  };
  // The entity is the source of a pair whose target meets `other`; or the reverse.
  struct Related {
    ComponentIndex relation = 0;
    bool reverse = false;
    AllOf other;
  };
  struct InRange {
    Field field;
    KeyRange range;
  };
  struct Text {
    Field field;
    Comparator comparator = Comparator::equal;
    std::string text;  // in lower case for `contains` and `lacks`
  };
  struct Fields {
    Operand left;
    Comparator comparator = Comparator::equal;
    Operand right;
  };

  std::variant<AllOf, AnyOf, NoneOf, Has, Is, Related, InRange, Text, Fields> test;
};

// Removes the rows that do not meet the condition. If stopped, what is left means nothing.
void narrow(const View& view, const Condition& condition, RowMask& rows,
            const std::stop_token& stop);

}  // namespace vitrine::analysis

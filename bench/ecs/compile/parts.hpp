// A game of twenty components and twenty systems, for timing the compiler.
#pragma once

#include <utility>

inline constexpr int part_count = 20;

template <int n>
struct Part {
  float x, y;
  int steps;
};

template <int n>
using NextPart = Part<(n + 1) % part_count>;

template <int n>
inline constexpr auto follow = [](Part<n>& part, const NextPart<n>& next) {
  part.x += next.x;
  part.y += next.y;
  ++part.steps;
};

// Calls step.operator()<n>() for each part.
template <class Step>
void for_each_part(Step step) {
  [&]<int... n>(std::integer_sequence<int, n...>) {
    (step.template operator()<n>(), ...);
  }(std::make_integer_sequence<int, part_count>{});
}

// Classes that reflection cannot see into under g++.
#pragma once

#include <vitrine/reflect.hpp>

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#if __has_include(<glm/vec3.hpp>)
#include <glm/vec3.hpp>
#endif

namespace zoo {

enum class Diet : std::int16_t { fasting = -300, grass = 1, meat = 20000 };
enum Side { left, right };

class Stomach {
 public:
  Stomach(float fill, Diet diet) : fill_(fill), diet_(diet) {}

 private:
  static constexpr int most = 3;
  float fill_;
  Diet diet_;
  bool full_ = true;
  char grade_ = 'B';
};

struct Nothing {};
struct Need {
  float level = 1;
  int rank = 2;
};
struct Urge {
  double strength = 3;
};
struct Thirst : Nothing, Need, Urge {
  int rank = 4;
};

class Keeper {
 public:
  explicit Keeper(vitrine::Entity ward) : ward_(ward), deputy_(ward) {}

 private:
  struct Key {
    std::uint16_t door;
  };

  vitrine::Entity ward_;
  std::optional<vitrine::Entity> deputy_;
  std::optional<int> badge_;
  Key keys_[2] = {{7}, {8}};
  std::int8_t grid_[2][3] = {{1, 2, 3}, {-4, -5, -6}};
  std::array<bool, 2> shifts_{false, true};
  const char* nickname_ = nullptr;
};

struct Bits {
  std::uint8_t awake : 1 = 1;
  int mood : 5 = -9;
  bool tame : 1 = true;
  Diet diet : 16 = Diet::fasting;
  std::uint64_t steps : 40 = 1'000'000'000'000;
};

#pragma pack(push, 1)
struct Tight {
  std::uint8_t low : 3 = 5;
  std::int64_t wide : 64 = INT64_MIN + 1;
};
#pragma pack(pop)

class Token {
 public:
  explicit Token(std::int32_t whole) : whole_(whole) {}

 private:
  union {
    std::int32_t whole_;
    float real_;
  };
};

class Walk {
  std::chrono::milliseconds rest_{250};
#if __has_include(<glm/vec3.hpp>)
  glm::vec3 goal_{1, 2, 3};
#else
  struct {
    float x = 1, y = 2, z = 3;
  } goal_;
#endif
};

// A plain struct, which holds such classes in every way.
struct Pen {
  std::string name = "north";
  Bits first;
  std::array<Bits, 2> pair;
  std::vector<Bits> herd;
  std::optional<Stomach> shared;
  std::vector<Pen> inner;
};

inline namespace v2 {
template <class T, Side S = left, Diet D = Diet::grass, int N = 1>
class Box {
  T held_[N]{};
};
}  // namespace v2

// As GLM declares its vectors. g++ then says nothing of the parameters.
template <int Count, class T, Side = left>
struct Point;
template <class T, Side S>
struct Point<2, T, S> {
  T x, y;
};

template <class T>
struct Crate {
  class Lid {
    T weight_ = 6;
  };
};

class Ticket {
  friend void vitrine_describe(vitrine::Description<Ticket>& type) {
    type.field("price", &Ticket::price_);
  }

  int price_ = 12;
  int serial_ = 345;
};

// NOLINTNEXTLINE(modernize-use-using): as C has it.
typedef struct {
  unsigned lit : 2;
} Lamp;

inline auto make_visitor() {
  class Visitor {
    int age_ = 9;
  };
  return Visitor();
}

using Visitor = decltype(make_visitor());
using NestedBox = Box<Box<unsigned long>, right, Diet::meat>;

}  // namespace zoo

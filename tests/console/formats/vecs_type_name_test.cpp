#include "console/formats/vecs_type_name.hpp"

#include <gtest/gtest.h>
#include <vitrine/reflect.hpp>

#include <array>
#include <map>
#include <random>
#include <tuple>
#include <typeinfo>

namespace named {

template <class T, int N, bool B>
struct Sized {};
template <class T>
struct Box {
  struct Lid {};
};
struct Health {};
enum class Team { red };
namespace {
struct Hidden {};
}  // namespace

}  // namespace named

namespace vitrine::test {
namespace {

using formats::readable_type_name;

template <class... T>
void expect_names_of_reflection() {
  const auto expect = [](const char* mangled, const TypeInfo& type) {
    EXPECT_EQ(readable_type_name(mangled), type.name) << mangled;
  };
  (expect(typeid(T).name(), type_of<T>()), ...);
}

template <class T>
void expect_local_names(const T&, std::string_view) {
  struct Local {};
  expect_names_of_reflection<Local, named::Box<std::tuple<Local, T, Local*>>>();
}

TEST(VecsTypeName, IsTheNameThatReflectionGivesTheSameType) {
  using named::Box;
  using named::Health;
  expect_names_of_reflection<
      int, unsigned long long, signed char, long double, char16_t, std::string, std::wstring,
      Health, named::Team, named::Hidden, const char*, Health**, named::Sized<Health, -4, false>,
      Box<Box<Health>>::Lid, Box<int[2][3]>, std::array<Health, 3>,
      std::vector<std::vector<std::string>>, std::map<std::string, Health>, std::tuple<>,
      std::tuple<Health, named::Team, Health*, const Health*>>();
  expect_local_names(Health{}, "");
}

TEST(VecsTypeName, ReadsTheNamesOfEverySystem) {
  const std::pair<const char*, const char*> cases[] = {
      {"8Position", "Position"},
      {"N4game6HealthE", "game::Health"},
      {"NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE", "std::string"},
      {"NSt3__112basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEEE", "std::string"},
      {"Ss", "std::string"},
      {"Z4mainE4Item_0", "Item"},
      {"ZN4game5WorldC4EvE4Item", "Item"},
      {"N4vsty13strong_type_tImSt17integral_constantImLm7EEvEE",
       "vsty::strong_type_t<unsigned long, std::integral_constant<unsigned long, 7>, void>"},
      {"int", "int"},
      {"__int64", "long long"},
      {"unsigned __int64", "unsigned long long"},
      {"struct Position", "Position"},
      {"enum game::Team", "game::Team"},
      {"struct `anonymous namespace'::Item", "(anonymous)::Item"},
      {"struct game::Box<class game::Health * __ptr64>", "game::Box<game::Health*>"},
      {"class std::basic_string<char,struct std::char_traits<char>,class std::allocator<char> >",
       "std::string"},
      {"N4gameX", "N4gameX"},
      {"", ""}};
  for (const auto& [name, readable] : cases) EXPECT_EQ(readable_type_name(name), readable);
}

TEST(VecsTypeName, StaysSmallWhateverItIsGiven) {
  std::string doubling = "1AI1B";
  for (const char step : std::string_view("0123456789ABCDEFGHIJKLMNOPQRSTUV")) {
    doubling += std::string("S_IS") + step + "_S" + step + "_E";
  }
  for (const std::string& name :
       {doubling + "E", std::string(4000, 'P') + "i", std::string(4000, '<')}) {
    EXPECT_EQ(readable_type_name(name), name);
  }

  const std::string parts[] = {"N", "E",  "I", "S_", "S0_", "St", "Z",     "L",        "i",
                               "P", "1a", "A", "_",  "T_",  "Ul", "<",     ">",        "(",
                               ")", "'",  "`", ",",  " ",   "::", "const", "std::map", "operator"};
  std::mt19937 random(5);
  for (int round = 0; round < 5000; ++round) {
    std::string name;
    for (auto count = random() % 12; count > 0; --count) name += parts[random() % std::size(parts)];
    EXPECT_LT(readable_type_name(name).size(), 1000U) << name;
  }
}

}  // namespace
}  // namespace vitrine::test

#include <vitrine/reflect.hpp>

#include "game/reflect/signature_text.hpp"

#include <gtest/gtest.h>

#include <map>
#include <memory>
#include <unordered_map>

namespace game {
struct Health {
  int hp;
};
template <class T, unsigned N>
struct Box {};
namespace {
struct Secret {
  enum class Mode { calm } mode;
};
}  // namespace
}  // namespace game

namespace vitrine::test {

template <class T>
std::string_view name_of() {
  return type_of<T>().name;
}

TEST(Names, AreSpelledAsAProgrammerWould) {
  EXPECT_EQ(name_of<game::Health>(), "game::Health");
  EXPECT_EQ(name_of<std::string>(), "std::string");
  EXPECT_EQ(name_of<std::wstring>(), "std::wstring");
  EXPECT_EQ(name_of<std::string_view>(), "std::string_view");
  EXPECT_EQ(name_of<unsigned>(), "unsigned int");
  EXPECT_EQ(name_of<unsigned long>(), "unsigned long");
  EXPECT_EQ(name_of<long long>(), "long long");
  EXPECT_EQ(name_of<long double>(), "long double");
  EXPECT_EQ(name_of<unsigned short[2][3]>(), "unsigned short[2][3]");
  EXPECT_EQ(name_of<const char* const*>(), "const char* const*");
  EXPECT_EQ(name_of<void (*)(int, long)>(), "void(*)(int, long)");
  EXPECT_EQ(name_of<Entity>(), "vitrine::Entity");
  EXPECT_EQ(name_of<std::vector<std::vector<std::string>>>(),
            "std::vector<std::vector<std::string>>");
  EXPECT_EQ((name_of<std::map<std::string, short>>()), "std::map<std::string, short>");
  EXPECT_EQ((name_of<std::unordered_map<int, int>>()), "std::unordered_map<int, int>");
  EXPECT_EQ(name_of<std::unique_ptr<game::Health>>(), "std::unique_ptr<game::Health>");
  EXPECT_EQ((name_of<game::Box<const long, 3>>()), "game::Box<const long, 3>");
}

TEST(Names, OfAnonymousAndLocalTypes) {
  struct Local {};
  const auto lambda = [] {};
  EXPECT_EQ(name_of<game::Secret>(), "game::(anonymous)::Secret");
  EXPECT_EQ(type_of<game::Secret>().fields[0].name, "mode");
  EXPECT_EQ(type_of<game::Secret::Mode>().enumerators[0].name, "calm");
  EXPECT_EQ(name_of<Local>(), "Local");
  EXPECT_EQ(name_of<std::vector<const Local*>>(), "std::vector<const Local*>");
  EXPECT_EQ(name_of<decltype(lambda)>(), "(lambda)");
}

TEST(Names, OfEveryCompilerBecomeTheSame) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"class std::basic_string<char,struct std::char_traits<char>,class std::allocator<char> >",
       "std::string"},
      {"std::__1::basic_string<char>", "std::string"},
      {"std::vector<long unsigned int, std::allocator<long unsigned int> >",
       "std::vector<unsigned long>"},
      {"class std::map<int,float,struct std::less<int>,class std::allocator<struct std::pair<int "
       "const ,float> > >",
       "std::map<int, float>"},
      {"std::vector<int, Arena<int> >", "std::vector<int, Arena<int>>"},
      {"struct `anonymous namespace'::Item", "(anonymous)::Item"},
      {"struct `anonymous-namespace'::Item", "(anonymous)::Item"},
      {"{anonymous}::Item", "(anonymous)::Item"},
      {"(anonymous namespace)::Item", "(anonymous)::Item"},
      {"unsigned __int64", "unsigned long long"},
      {"char const * __ptr64", "const char*"},
      {"void (__cdecl *)(void)", "void(*)()"},
      {"enum game::Team", "game::Team"},
      {"std::array<int, 3UL>", "std::array<int, 3>"},
      {"game::Level::load(int) const::Local", "Local"},
      {"main()::<lambda(int)> mutable::Local", "Local"},
      {"game::operator<(A, B)::Local", "Local"},
      {"struct `main'::`2'::Local", "Local"},
      {"(lambda at game.cpp:3:4)", "(lambda)"},
      {"game::(unnamed struct at game.cpp:3:4)", "game::(unnamed)"},
      {"Key<'>'>", "Key<62>"},
      {"classic::structure", "classic::structure"}};
  for (const auto& [spelled, normal] : cases)
    EXPECT_EQ(reflect::normalize_type_name(spelled), normal);
}

TEST(Names, TakeAnotherSystemsSpellingOfSixtyFourBits) {
  const char* const name = "along::long_<unsigned long, long long*, long double, long>";
  EXPECT_EQ(reflect::with_long_spelled(name, "long"),
            "along::long_<unsigned long, long*, long double, long>");
  EXPECT_EQ(reflect::with_long_spelled(name, "long long"),
            "along::long_<unsigned long long, long long*, long double, long long>");
}

TEST(Names, AreFoundInMicrosoftSignatures) {
  using Names = std::vector<std::string_view>;
  EXPECT_EQ(reflect::type_in_signature(
                "const char *__cdecl vitrine::detail::type_signature<struct A<int,2> >(void)"),
            "struct A<int,2>");
  EXPECT_EQ(
      reflect::enumerators_in_signature(
          "const char *__cdecl vitrine::detail::value_signature<Team::red,(enum Team)0x1>(void)"),
      (Names{"red", ""}));
  EXPECT_EQ(
      reflect::fields_in_signature("value_signature<{&vitrine_sample<struct "
                                   "P>->object->x,&vitrine_sample<struct P>->object->y}>(void)"),
      (Names{"x", "y"}));
}

}  // namespace vitrine::test

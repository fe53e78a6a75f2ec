#include <gtest/gtest.h>

#include "console/symbols/derived_schema.hpp"

namespace vitrine::symbols {
namespace {

TEST(AdviceFromDebugInformation, GoesByTheTypesWhateverTheGameSaid) {
  const auto number = std::make_shared<const Layout>(
      Layout{.name = "int", .kind = Kind::int32, .size = 4, .is_signed = true});
  const auto class_with = [&](const char* member) {
    return std::make_shared<const Layout>(
        Layout{.kind = Kind::structure, .size = 4, .members = {{member, number}}});
  };
  const SchemaType lamp{.name = "Lamp", .size = 4, .memory_size = 4, .raw = true};
  const Schema stored{.types = {lamp, lamp},
                      .components = {{.name = "First", .type = 0, .why_not_saved = "no"},
                                     {.name = "Second", .type = 1, .why_not_saved = "no"},
                                     {.name = "Unsaved", .type = 1}}};
  const Result<DerivedSchema> derived =
      derive_schema(stored, {{0, class_with("oil_")}, {1, class_with("watts_")}});
  ASSERT_TRUE(derived) << derived.error().message;
  const std::vector<SchemaComponent>& components = derived->schema->components;
  EXPECT_EQ(components[0].why_not_saved,
            "no (by the debug information: friend VITRINE_FIELDS(Lamp, oil_);)");
  EXPECT_EQ(components[1].why_not_saved,
            "no (by the debug information: friend VITRINE_FIELDS(Lamp, watts_);)");
  EXPECT_EQ(components[2].why_not_saved, "");
}

}  // namespace
}  // namespace vitrine::symbols

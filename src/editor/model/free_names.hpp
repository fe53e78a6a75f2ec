#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "editor/model/scene.hpp"

namespace vitrine::editing {

// Names that no sibling has: "Crate", "Crate 2", "Crate 3". The scene must not change meanwhile.
class FreeNames {
 public:
  explicit FreeNames(const Scene& scene) : scene_(scene) {}

  std::string take(const ObjectId& parent, const std::string& wanted);

 private:
  using Names = std::vector<std::string_view>;
  struct Counter {
    std::size_t last = 1;
    std::vector<bool> used;
  };
  struct Siblings {
    Names present;
    std::unordered_set<std::string> given;
    document::IdMap<Counter> counters;  // by stem
    std::size_t questions = 0;

    bool claim(const std::string& name);
  };

  static std::vector<bool> numbers_after(std::string_view stem, const Names& names);
  [[nodiscard]] Names names_under(const ObjectId& parent) const;
  [[nodiscard]] std::string_view name_of(const ObjectId& id, const document::Object* object) const;

  const Scene& scene_;
  document::IdMap<Siblings> taken_;
};

}  // namespace vitrine::editing

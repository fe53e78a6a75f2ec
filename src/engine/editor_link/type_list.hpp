// A host's component types as plain data, so that the editor can do without the game's code.
#pragma once

#include <vitrine/component.hpp>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace vitrine::editing {

struct ListedField {
  std::string name;
  std::uint32_t type = 0;
  std::string initial;  // as a file would write it
  double min = 0;
  double max = 0;
  std::string unit;
  std::string tooltip;
  std::string renamed_from;
  bool color = false;
  bool hidden = false;
  bool read_only = false;
};

// It refers only to types before it in the list.
struct ListedType {
  std::string name;
  Kind kind = Kind::opaque;
  std::vector<ListedField> fields;
  std::vector<SchemaEnumerator> enumerators;
  std::uint32_t element = 0;
  std::uint64_t count = 0;
};

struct ListedComponent {
  std::string name;     // as the console knows it: "vitrine::Transform"
  std::string written;  // as files do: "Transform"
  std::string renamed_from;
  Role role = Role::component;
  bool exclusive = false;
  std::uint32_t type = 0;
};

struct TypeList {
  std::vector<ListedType> types;
  std::vector<ListedComponent> components;
};

// Fields that text cannot hold are left out, and so are those by which a type contains itself.
class TypeLister {
 public:
  void add(const ComponentInfo& info, std::string written);

  TypeList list;

 private:
  static constexpr std::uint32_t unlisted = ~std::uint32_t{0};
  std::uint32_t index_of(const TypeInfo& type);

  std::map<const TypeInfo*, std::uint32_t> indices_;
};

}  // namespace vitrine::editing

// The only code through which a console writes into a game's objects. A path is followed by the
// game's own TypeInfo and the present length of each container, never by an offset from outside.
#pragma once

#include "game/wire/edit.hpp"

#include <vitrine/status.hpp>
#include <vitrine/type_info.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine::probing {

// Values of one field, ready to be written: strings, or else the bits of numbers or lengths.
struct FieldValues {
  std::vector<std::uint64_t> numbers;
  std::vector<std::string> texts;

  [[nodiscard]] std::size_t size() const { return numbers.size() + texts.size(); }
};

class FieldPath {
 public:
  // Refuses a path that leads nowhere, to something read-only, or to more than one value.
  static Result<FieldPath> find(const TypeInfo& component, std::string_view path);

  [[nodiscard]] const TypeInfo& type() const { return *type_; }
  [[nodiscard]] bool is_length() const;
  // Appends `value` as this field's type, or says why it does not fit.
  Status convert(const wire::FieldValue& value, FieldValues& out) const;

  // Null if a container on the way is too short.
  [[nodiscard]] void* locate(void* component) const;
  void read(const void* field, FieldValues& out) const;
  void write(void* field, const FieldValues& values, std::size_t index) const;

 private:
  // Into element `index` of the container at `offset`.
  struct Hop {
    std::size_t offset = 0;
    const TypeInfo* container = nullptr;
    std::size_t index = 0;
  };

  Status enter_field(std::string_view name);
  Status enter_element(std::string_view digits);
  Result<std::uint64_t> to_bits(const wire::FieldValue& value) const;
  Status check_hints(const wire::FieldValue& value) const;

  std::vector<Hop> hops_;
  std::size_t offset_ = 0;  // after the last hop
  const TypeInfo* type_ = nullptr;
  double min_ = FieldHints{}.min;
  double max_ = FieldHints{}.max;
};

}  // namespace vitrine::probing

// The only code through which a console or the C API writes into a game's objects.
#pragma once

#include <vitrine/status.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "game/value/path.hpp"

namespace vitrine::value {

// Values of one field, ready to be written: strings, or else the bits of numbers or lengths.
struct FieldValues {
  std::vector<std::uint64_t> numbers;
  std::vector<std::string> texts;

  [[nodiscard]] std::size_t size() const { return numbers.size() + texts.size(); }
};

// A path that ends at one value that may be set. For a vector or an optional, that is its length.
class FieldPath {
 public:
  enum class Use : bool { read, write };

  // Refuses a path that leads nowhere, to more than one value, or to one that it may not write.
  static Result<FieldPath> find(const TypeInfo& component, std::string_view text,
                                Use use = Use::write);

  [[nodiscard]] const TypeInfo& type() const { return *path_.type(); }
  [[nodiscard]] bool is_length() const { return is_sequence(type().kind); }
  // Appends `value` as this field's type, or says why it does not fit.
  Status convert(const Scalar& value, FieldValues& out) const;

  // Whether writing the old value back might not undo a write.
  [[nodiscard]] bool rearranges() const {
    return path_.enters_key() || (is_length() && type().form != Form::plain);
  }

  // Both are false if a container on the way is too short. `look` is handed a Live.
  template <class Look>
  bool visit(const void* component, Look look) const {
    return path_.any(component, {}, [&](Live field) { return look(field), true; });
  }
  bool read(const void* component, FieldValues& out) const;
  // The field must be there. A key that is taken, or a setter, may refuse the value.
  Status write(void* component, const FieldValues& values, std::size_t index) const;

 private:
  explicit FieldPath(LivePath path) : path_(std::move(path)) {}

  LivePath path_;
};

// The length that a vector or an optional may be set to, or why not.
Result<std::size_t> length_for(const TypeInfo& sequence, const Scalar& value);

}  // namespace vitrine::value

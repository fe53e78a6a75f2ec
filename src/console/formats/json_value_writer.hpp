#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "console/formats/json_shape.hpp"
#include "console/query/shared_walk.hpp"
#include "game/match/value.hpp"

namespace vitrine::formats {

// A number, or "nan", "inf" or "-inf" as a string, since JSON has no such numbers.
void append_json_number(std::string& out, double value);

class JsonValueWriter {
 public:
  enum class Style : std::uint8_t {
    exact,  // Every bit can be read back.
    plain,  // For scripts: text is always a string, and every NaN is "nan".
  };

  JsonValueWriter(const Schema& schema, Style style)
      : shapes_(object_shapes(schema)), exact_(style == Style::exact) {}

  void append(std::string& out, analysis::Value value) const;

  // For visit_kind().
  void scalar(std::string& out, analysis::Value value) const;
  void string(std::string& out, analysis::Value value) const;
  void structure(std::string& out, analysis::Value value) const;
  void list(std::string& out, analysis::Value value) const;
  void optional(std::string& out, analysis::Value value) const;
  void opaque(std::string& out, analysis::Value value) const;

 private:
  void append_part(std::string& out, analysis::Value value) const;
  void append_shared(std::string& out, analysis::Value value) const;
  void append_real(std::string& out, analysis::Value value) const;

  std::vector<ObjectShape> shapes_;
  bool exact_;
  // Of the value that is being appended, so one writer serves one thread.
  mutable analysis::SharedWalk shared_;
  mutable std::size_t start_ = 0;
};

}  // namespace vitrine::formats

#pragma once

#include <vitrine/schema.hpp>

#include <cstddef>
#include <vector>

#include "console/formats/json_node.hpp"
#include "console/formats/json_shape.hpp"

namespace vitrine::formats {

struct ColumnBytes {
  std::vector<std::byte> records;
  std::vector<std::byte> heap;
};

// Turns JSON values into stored records.
class JsonValueReader {
 public:
  // It refuses to make more than `budget` bytes in all, since a short text can claim huge records.
  JsonValueReader(const Schema& schema, std::size_t budget)
      : schema_(schema), shapes_(object_shapes(schema)), budget_(budget) {}

  void append(const JsonNode& node, TypeIndex type, ColumnBytes& column);

  // An offset rather than a pointer, since the bytes move as they grow.
  struct Place {
    std::vector<std::byte>* bytes;
    std::size_t offset;

    Place operator+(std::size_t more) const { return {bytes, offset + more}; }
    void store(const void* source, std::size_t size) const;
  };

  // For visit_kind().
  void scalar(const JsonNode& node, TypeIndex index, Place place) const;
  void string(const JsonNode& node, TypeIndex index, Place place);
  void structure(const JsonNode& node, TypeIndex index, Place place);
  void list(const JsonNode& node, TypeIndex index, Place place);
  void optional(const JsonNode& node, TypeIndex index, Place place);
  void opaque(const JsonNode& node, TypeIndex index, Place place);

 private:
  Place extend(const JsonNode& node, std::vector<std::byte>& bytes, std::size_t size);
  Place add_range(const JsonNode& node, Place place, std::size_t count, std::size_t size);
  void read(const JsonNode& node, TypeIndex index, Place place);

  const Schema& schema_;
  std::vector<ObjectShape> shapes_;
  std::size_t budget_;
  std::size_t spent_ = 0;
  std::vector<std::byte>* heap_ = nullptr;
};

}  // namespace vitrine::formats

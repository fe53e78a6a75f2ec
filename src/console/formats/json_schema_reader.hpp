#pragma once

#include <vitrine/schema.hpp>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "console/formats/json_node.hpp"

namespace vitrine::formats {

// The ids by which a document refers to the items of its "types" or "components".
class IdList {
 public:
  IdList(const JsonNode& list, const char* noun);

  [[nodiscard]] std::uint32_t index_of(const JsonNode& reference) const;
  [[nodiscard]] const std::string& operator[](std::uint32_t index) const { return ids_[index]; }

 private:
  const char* noun_;
  std::vector<std::string> ids_;
  std::map<std::string, std::uint32_t, std::less<>> indices_;
};

// What comes back has passed the checks of a .vsnap's schema.
[[nodiscard]] Schema read_json_schema(const JsonNode& root);

}  // namespace vitrine::formats

#include <algorithm>
#include <map>

#include "base/bytes.hpp"
#include "base/lists.hpp"
#include "base/text/text.hpp"
#include "console/history/check.hpp"

namespace vitrine::diagnosis {
namespace {

constexpr std::size_t least_padding_percent = 20;
constexpr std::size_t least_padding_bytes = 1024;

// A schema holds no alignments. This is the natural one; callers check it against real sizes.
std::size_t natural_alignment(const Schema& schema, TypeIndex index) {
  const SchemaType& type = schema.types[index];
  if (type.kind == Kind::array) return natural_alignment(schema, type.element);
  const std::size_t size = std::max<std::size_t>(type.memory_size, 1);
  const std::size_t allowed_by_size = size & (0 - size);
  if (type.kind == Kind::optional) {
    // Its flag takes up one unit of the alignment.
    const std::size_t held = schema.types[type.element].memory_size;
    return size > held ? size - held : allowed_by_size;
  }
  if (type.fields.empty() || type.raw) return std::min<std::size_t>(allowed_by_size, 8);
  std::size_t alignment = 1;
  for (const SchemaField& field : type.fields) {
    alignment = std::max(alignment, natural_alignment(schema, field.type));
  }
  return alignment;
}

struct LaidOutField {
  std::string name;
  std::size_t size;
  std::size_t alignment;
};

std::size_t size_in_order(const std::vector<LaidOutField>& fields) {
  std::size_t size = 0;
  std::size_t alignment = 1;
  for (const LaidOutField& field : fields) {
    size = detail::round_up_to(size, field.alignment) + field.size;
    alignment = std::max(alignment, field.alignment);
  }
  return detail::round_up_to(size, alignment);
}

void count_structures(const Schema& schema, TypeIndex index, std::size_t instances,
                      std::map<TypeIndex, std::size_t>& counts) {
  const SchemaType& type = schema.types[index];
  if (type.size == 0) return;
  if (type.kind == Kind::array)
    count_structures(schema, type.element, instances * type.count, counts);
  if (type.kind != Kind::structure) return;
  counts[index] += instances;
  for (const SchemaField& field : type.fields) {
    count_structures(schema, field.type, instances, counts);
  }
}

std::optional<Finding> padding_finding(const Schema& schema, const SchemaType& type,
                                       std::size_t instances) {
  std::vector<LaidOutField> fields;
  for (const SchemaField& field : type.fields) {
    fields.push_back({text::printable(field.name), schema.types[field.type].memory_size,
                      natural_alignment(schema, field.type)});
  }
  // Otherwise it has hidden members or an alignas, and the advice could be wrong.
  if (type.raw || size_in_order(fields) != type.memory_size) return std::nullopt;
  std::ranges::stable_sort(fields, std::greater(), &LaidOutField::alignment);
  const std::size_t best = std::min<std::size_t>(size_in_order(fields), type.memory_size);
  const std::size_t saved = type.memory_size - best;
  if (saved * 100 < type.memory_size * least_padding_percent ||
      saved * instances < least_padding_bytes) {
    return std::nullopt;
  }
  const auto order = mapped(fields, &LaidOutField::name);
  const std::string name = text::printable(type.name);
  return Finding{.kind = FindingKind::padding,
                 .subject = name,
                 .message = name + " takes " + std::to_string(type.memory_size) + " bytes where " +
                            std::to_string(best) + " would do. Its padding wastes " +
                            text::bytes_text(saved * instances) + " over " +
                            text::counted(instances, "instance", "instances") + ".",
                 .cure = "Declare its fields in this order: " + text::join(order, ", ") +
                         ". Reorder the values wherever braces fill it by position, and leave it "
                         "if a shader or a file relies on its layout."};
}

}  // namespace

void check_padding(const analysis::View& view, std::vector<Finding>& findings) {
  const Schema& schema = view.schema();
  std::map<TypeIndex, std::size_t> counts;
  for (ComponentIndex i = 0; i < schema.components.size(); ++i) {
    if (view.count(i) != 0)
      count_structures(schema, schema.components[i].type, view.count(i), counts);
  }
  for (const auto& [type, instances] : counts) {
    if (auto finding = padding_finding(schema, schema.types[type], instances)) {
      findings.push_back(std::move(*finding));
    }
  }
}

}  // namespace vitrine::diagnosis

#include "game/snapshot/stored_types.hpp"

#include <vitrine/reflect.hpp>

#include <algorithm>
#include <forward_list>
#include <map>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "game/reflect/composite_operations.hpp"
#include "game/reflect/runtime_shared.hpp"
#include "game/reflect/type_record.hpp"
#include "game/snapshot/description_codec.hpp"
#include "game/snapshot/type_extract.hpp"

namespace vitrine::detail {
namespace {

constexpr std::size_t max_rebuilt_size = std::size_t{16} << 20;

// The alternatives of a rebuilt variant are vectors side by side, of which one has an element.
struct AlternativePlace {
  const TypeInfo* variant;
  std::size_t offset;
  decltype(TypeOperations::resize) resize;
};

void choose_alternative(const TypeInfo& alternative, void* object, std::size_t count) {
  if (count == 0) return;
  const auto& place = *static_cast<const AlternativePlace*>(alternative.callables);
  std::byte* const variant = static_cast<std::byte*>(object) - place.offset;
  for (const FieldInfo& field : place.variant->fields)
    place.resize(*field.type, variant + field.offset, 0);
  place.resize(alternative, object, 1);
}

void construct_variant(const TypeInfo& variant, void* target) {
  construct_zeroed(variant, target);
  const FieldInfo& first = variant.fields.front();
  choose_alternative(*first.type, reflect::byte_at(target, first.offset), 1);
}

// One type and all that it is made of, each with the index that it has in extract_type(). Plain
// data keeps its stored layout, so that it is written back byte for byte.
class RebuiltTypes {
 public:
  // A shared object has one type for all its holders, which is made apart from them.
  struct Pointer {
    TypeInfo* type;
    TypeIndex element;
  };

  RebuiltTypes(Schema extract, reflect::RuntimeShared& shared)
      : schema_(std::move(extract)), shared_(shared), records_(schema_.types.size()) {}

  Status build(const StoredTypes::FindPointer& find_pointer) {
    const Schema& schema = schema_;
    find_pointer_ = &find_pointer;
    Result<std::vector<TypeTraits>> traits = check_schema(schema);
    if (!traits) return traits.error();
    traits_ = std::move(*traits);
    for (TypeIndex index = 0; index < schema.types.size(); ++index) {
      if (Status status = build_type(schema, index); !status) return status;
    }
    return {};
  }

  [[nodiscard]] const TypeInfo* root() const { return &records_.front().info; }
  [[nodiscard]] const Schema& schema() const { return schema_; }
  [[nodiscard]] const std::vector<Pointer>& pointers() const { return pointers_; }

 private:
  void lay_out_shared(const Schema& schema, const SchemaType& stored, TypeRecord& record) {
    TypeInfo& info = record.info;
    const std::string& element = schema.types[stored.element].name;
    if (const TypeInfo* known = *find_pointer_ ? (*find_pointer_)(element) : nullptr) {
      info = *known;
    } else {
      shared_.describe(info);
      pointers_.push_back({&info, stored.element});
    }
    info.name = record.keep(stored.name);
  }

  Status build_type(const Schema& schema, TypeIndex index) {
    TypeRecord& record = records_[index];
    TypeInfo& info = record.info;
    if (info.size != 0) return {};
    const SchemaType& stored = schema.types[index];
    if (stored.kind == Kind::array || stored.kind == Kind::enumeration) {
      if (Status status = build_type(schema, stored.element); !status) return status;
    }
    for (const SchemaField& field : stored.fields) {
      if (Status status = build_type(schema, field.type); !status) return status;
    }
    if (stored.raw && !stored.fields.empty() && traits_[index].has_ranges) {
      return Error{"cannot keep " + stored.name + ": it mixes unnamed members with text or lists"};
    }

    if (stored.form == Form::shared) return lay_out_shared(schema, stored, record), Status{};

    lay_out(stored, traits_[index].has_ranges, record);
    info.name = record.keep(stored.name);
    info.kind = stored.kind;
    info.form = stored.form;
    info.saves_bytes = stored.raw;
    if (has_element_type(stored.kind)) info.element = &records_[stored.element].info;
    if (info.size > max_rebuilt_size)
      return Error{"cannot keep " + stored.name + ": it is over 16 MiB"};
    return {};
  }

  void lay_out(const SchemaType& stored, bool has_ranges, TypeRecord& record) {
    TypeInfo& info = record.info;
    if (stored.kind == Kind::string) {
      info = type_of<std::string>();
    } else if (is_sequence(stored.kind)) {
      // The element may be the very type that is being built, so another stands in for it. An
      // optional is kept as a vector too, which makes an empty one small whatever it could hold.
      info.element = &type_of<char>();
      reflect::make_runtime_vector(info);
    } else if (stored.kind == Kind::array && stored.size != 0) {
      info.kind = Kind::array;
      info.element = &records_[stored.element].info;
      info.count = stored.count;
      info.size = static_cast<std::size_t>(std::min<std::uint64_t>(
          std::uint64_t{stored.count} * info.element->size, max_rebuilt_size + 1));
      info.alignment = info.element->alignment;
      derive_operations(info);
    } else if (stored.kind == Kind::structure && stored.size != 0) {
      lay_out_structure(stored, has_ranges, record);
    } else {
      lay_out_bytes(stored, record);
    }
  }

  static void lay_out_bytes(const SchemaType& stored, TypeRecord& record) {
    TypeInfo& info = record.info;
    const bool is_opaque = stored.kind == Kind::opaque;
    const std::size_t size = !is_opaque ? stored.size : stored.raw ? stored.memory_size : 0;
    info = type_of<std::uint8_t>();
    info.empty = size == 0;
    info.size = std::max<std::size_t>(size, 1);
    info.alignment = is_opaque ? 1 : info.size;
    if (stored.kind == Kind::pointer) info.operations.clear_padding = nullptr;
    for (const auto& [name, value] : stored.enumerators) {
      record.enumerators.push_back({record.keep(name), value});
    }
    record.publish();
  }

  void lay_out_structure(const SchemaType& stored, bool has_ranges, TypeRecord& record) {
    TypeInfo& info = record.info;
    for (const SchemaField& field : stored.fields) {
      const TypeInfo& type = records_[field.type].info;
      const std::size_t offset = has_ranges ? round_up_to(info.size, type.alignment) : field.offset;
      const FieldHints hints{.min = field.min,
                             .max = field.max,
                             .unit = field.unit,
                             .tooltip = field.tooltip,
                             .color = field.color,
                             .hidden = field.hidden,
                             .read_only = field.read_only};
      // Beside a string or vector, an empty field needs a byte to be constructed in.
      const bool takes_room = has_ranges || !type.empty;
      record.fields.push_back(
          {record.keep(field.name), takes_room ? offset : 0, &type, record.keep(hints)});
      if (takes_room) info.size = std::min(offset + type.size, max_rebuilt_size + 1);
      info.alignment = std::max(info.alignment, type.alignment);
    }
    info.size =
        has_ranges ? round_up_to(std::max<std::size_t>(info.size, 1), info.alignment) : stored.size;
    while (info.size % info.alignment != 0) info.alignment /= 2;
    info.kind = Kind::structure;
    record.publish();
    derive_operations(info);
    if (stored.raw && !has_ranges) info.operations.clear_padding = &clear_no_padding;
    if (stored.form == Form::variant && !stored.fields.empty()) link_alternatives(record);
  }

  // Each gets a type of its own, since a file may use one in several variants.
  void link_alternatives(TypeRecord& variant) {
    for (FieldInfo& field : variant.fields) {
      TypeInfo& own = variant.properties.emplace_front().info = *field.type;
      own.callables = &places_.emplace_front(
          AlternativePlace{&variant.info, field.offset, own.operations.resize});
      own.operations.resize = &choose_alternative;
      field.type = &own;
    }
    variant.info.operations.construct = &construct_variant;
  }

  static void derive_operations(TypeInfo& info) {
    reflect::derive_lifetime_from_parts(info);
    reflect::derive_clear_padding_from_parts(info);
  }

  Schema schema_;
  reflect::RuntimeShared& shared_;
  const StoredTypes::FindPointer* find_pointer_ = nullptr;  // Only while it is built.
  std::vector<TypeTraits> traits_;
  std::vector<TypeRecord> records_;
  std::vector<Pointer> pointers_;
  std::forward_list<AlternativePlace> places_;
};

// Plans for loading and saving also hold masks of each record's size.
std::uint64_t cost_of_keeping(const Schema& extract) {
  std::uint64_t cost = cost_of_describing(extract);
  for (const SchemaType& type : extract.types) cost += 4 * std::uint64_t{type.size};
  return cost;
}

}  // namespace

struct StoredTypes::State {
  std::map<std::string, const TypeInfo*> by_encoding;
  std::vector<std::shared_ptr<const void>> owners;
  reflect::RuntimeShared shared;  // Last, so that it ends first.
};

StoredTypes::StoredTypes() : state_(std::make_unique<State>()) {}
StoredTypes::StoredTypes(StoredTypes&&) noexcept = default;
StoredTypes& StoredTypes::operator=(StoredTypes&&) noexcept = default;
StoredTypes::~StoredTypes() = default;

Result<const TypeInfo*> StoredTypes::make(const Schema& schema, TypeIndex type) {
  std::size_t allowance = SIZE_MAX;
  return make(schema, type, allowance);
}

Result<const TypeInfo*> StoredTypes::make(const Schema& schema, TypeIndex type,
                                          std::size_t& allowance, const FindPointer& find_pointer) {
  if (type >= schema.types.size()) return Error{"the schema has no type " + std::to_string(type)};
  // Shared objects may lead to each other, so the new types count only once all have been built.
  std::map<std::string, const TypeInfo*> new_types;
  std::vector<std::shared_ptr<RebuiltTypes>> made;
  const auto find_or_add = [&](const Schema& whole, TypeIndex root) -> Result<const TypeInfo*> {
    Schema extract = extract_type(whole, root);
    const std::uint64_t cost = cost_of_keeping(extract);
    if (cost > allowance) {
      return Error{
          "the types that this program does not know are over the limit for a snapshot of this "
          "size"};
    }
    allowance -= static_cast<std::size_t>(cost);
    ByteSink encoded;
    encode_schema(extract, encoded);
    std::string key(reinterpret_cast<const char*>(encoded.bytes().data()), encoded.size());
    for (const auto* types : {&state_->by_encoding, &new_types}) {
      if (const auto known = types->find(key); known != types->end()) return known->second;
    }
    made.push_back(std::make_shared<RebuiltTypes>(std::move(extract), state_->shared));
    return new_types[std::move(key)] = made.back()->root();
  };

  Result<const TypeInfo*> root = find_or_add(schema, type);
  for (std::size_t next = 0; next < made.size(); ++next) {  // NOLINT(modernize-loop-convert)
    RebuiltTypes& rebuilt = *made[next];
    if (Status status = rebuilt.build(find_pointer); !status) return status.error();
    for (const RebuiltTypes::Pointer& pointer : rebuilt.pointers()) {
      const Result<const TypeInfo*> element = find_or_add(rebuilt.schema(), pointer.element);
      if (!element) return element.error();
      pointer.type->element = *element;
    }
  }
  state_->by_encoding.merge(new_types);
  state_->owners.insert(state_->owners.end(), made.begin(), made.end());
  return root;
}

}  // namespace vitrine::detail

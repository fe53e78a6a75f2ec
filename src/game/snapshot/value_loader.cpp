#include "game/snapshot/value_loader.hpp"

#include <unordered_set>

#include "base/guards.hpp"
#include "game/reflect/objects.hpp"
#include "game/reflect/signature_text.hpp"
#include "game/snapshot/type_extract.hpp"
#include "game/snapshot/validation.hpp"

namespace vitrine::detail {

struct LoadPlan {
  Schema schema;  // The stored type is the first.
  std::vector<TypeTraits> traits;
  value::Migration<value::StoredType> migration;

  [[nodiscard]] value::Stored value_at(const Column& column, std::size_t row) const {
    const value::StoredType type = migration.root().old;
    return {type, column.records.data() + row * type->size, column.heap};
  }
};

namespace {

class SaveCheck {
 public:
  explicit SaveCheck(bool takes_any_bytes) : takes_any_bytes_(takes_any_bytes) {}

  std::optional<std::string> fault_of(const TypeInfo& type) {
    const std::string name(type.name);
    if (auto why = fault_within(type)) return name + *why;
    if (type.trivial || type.operations.construct != nullptr) return std::nullopt;
    return name + " has no default constructor; give it one, or call blank in its vitrine_describe";
  }

 private:
  // The rest of a sentence that starts with the part's path.
  std::optional<std::string> fault_within(const TypeInfo& type) {
    if (type.empty || !seen_.insert(&type).second) return std::nullopt;
    if (type.proxy != nullptr)
      return type.operations.set != nullptr ? fault_within(*type.proxy) : std::nullopt;
    if (type.kind == Kind::pointer) return " is a pointer; store an Entity or an index instead";
    if (type.kind == Kind::opaque &&
        (hidden_bits(type).empty() || !(type.saves_bytes || takes_any_bytes_)))
      return " (" + std::string(type.name) + ") has members that cannot be seen; " +
             advice_for(type);
    if (is_sequence(type.kind) && type.operations.resize == nullptr) {
      return " holds " + std::string(type.element->name) +
             ", which has no default constructor or cannot be moved";
    }
    for (const FieldInfo& field : type.fields) {
      if (auto why = fault_within(*field.type)) return "." + std::string(field.name) + *why;
    }
    if (type.element != nullptr) {
      if (auto why = fault_within(*type.element)) return "[]" + *why;
    }
    return std::nullopt;
  }

  static std::string advice_for(const TypeInfo& type) {
    const std::string name(type.name);
    if (is_standard(type) || name == "long double" || name.ends_with("__int128"))
      return "give it hooks in a vitrine_describe(vitrine::Description<" + name + ">&)";
    return "list them in the class, as in: friend VITRINE_FIELDS(" +
           reflect::name_as_identifier(name) + ", first_, second_);";
  }

  bool takes_any_bytes_;
  std::unordered_set<const TypeInfo*> seen_;
};

}  // namespace

Result<ValueLoader> ValueLoader::make(const Schema& schema, TypeIndex stored,
                                      const TypeInfo& live) {
  const std::string name(live.name);
  if (stored >= schema.types.size()) return Error{name + " has no stored type"};
  if (!live.trivial && live.operations.construct == nullptr) {
    return Error{name + " cannot be loaded: it has no default constructor"};
  }
  auto plan = std::make_shared<LoadPlan>();
  plan->schema = extract_type(schema, stored);
  Result<std::vector<TypeTraits>> traits = check_schema(plan->schema);
  if (!traits) return traits.error();
  plan->traits = std::move(*traits);
  if (Status matched = plan->migration.match({plan->schema, 0}, live); !matched)
    return matched.error();
  return ValueLoader(std::move(plan));
}

bool ValueLoader::is_memcpy() const { return plan_->migration.is_memcpy(); }

Status ValueLoader::check(const Column& column, std::size_t rows,
                          value::SharedObjects& shared) const {
  const auto& root = plan_->migration.root();
  if (Status status = check_column({plan_->schema, plan_->traits}, 0, column, rows); !status) {
    return Error{"in " + std::string(root.live->name) + ", " + status.error().message};
  }
  for (std::size_t row = 0; row < rows && plan_->migration.may_refuse(); ++row) {
    if (auto misfit = plan_->migration.misfit(plan_->value_at(column, row), shared))
      return Error{*misfit};
  }
  return {};
}

void ValueLoader::construct(const Column& column, std::size_t first_row, std::size_t count,
                            void* raw_memory, value::SharedObjects& shared) const {
  const TypeInfo& live = *plan_->migration.root().live;
  if (is_memcpy())
    return copy_bytes(raw_memory, {plan_->value_at(column, first_row).record(), count * live.size});
  if (live.empty && live.trivial) return;

  // If a constructor throws, the objects before it are destroyed again.
  std::size_t made = 0;
  Cleanup undo([&] { destroy_values(live, raw_memory, made); });
  for (std::size_t i = 0; i < count; ++i) {
    std::byte* object = static_cast<std::byte*>(raw_memory) + i * live.size;
    construct_blank(live, object);
    ++made;
    plan_->migration.assign(plan_->value_at(column, first_row + i), object, shared);
  }
  undo.dismiss();
}

std::optional<std::string> why_not_saveable(const TypeInfo& type) {
  return SaveCheck(false).fault_of(type);
}

std::optional<std::string> why_not_loadable(const TypeInfo& type) {
  return SaveCheck(true).fault_of(type);
}

}  // namespace vitrine::detail

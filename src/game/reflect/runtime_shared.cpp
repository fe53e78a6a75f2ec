#include "game/reflect/runtime_shared.hpp"

#include <vitrine/detail/typed_operations.hpp>

#include "base/lists.hpp"

namespace vitrine::reflect {

RuntimeShared::~RuntimeShared() {
  for (const auto& cell : mapped(made_, &std::weak_ptr<Cell>::lock)) {
    if (cell) cell->reset();
  }
}

std::shared_ptr<RuntimeShared::Cell> RuntimeShared::make(const TypeInfo& element) {
  if (made_.size() == made_.capacity()) {
    std::erase_if(made_, [](const auto& cell) { return cell.expired(); });
    made_.reserve(2 * made_.size());
  }
  auto cell = std::make_shared<Cell>(std::in_place, element);
  made_.push_back(cell);
  return cell;
}

void RuntimeShared::describe(TypeInfo& type) {
  using Pointer = std::shared_ptr<Cell>;
  using detail::object_at;
  type.size = sizeof(Pointer);
  type.alignment = alignof(Pointer);
  type.kind = Kind::optional;
  type.form = Form::shared;
  type.callables = this;
  detail::set_lifetime<Pointer>(type);
  TypeOperations& operations = type.operations;
  operations.size = operations.capacity = [](const TypeInfo&, const void* pointer) {
    return std::size_t{object_at<Pointer>(pointer) ? 1U : 0U};
  };
  operations.data = [](const TypeInfo&, const void* pointer) {
    const Pointer& cell = object_at<Pointer>(pointer);
    return cell ? (*cell)->get() : nullptr;
  };
  operations.resize = [](const TypeInfo& self, void* pointer, std::size_t count) {
    auto& cell = object_at<Pointer>(pointer);
    if (count == 0) return cell.reset();
    if (!cell) cell = object_at<RuntimeShared>(self.callables).make(*self.element);
  };
}

}  // namespace vitrine::reflect

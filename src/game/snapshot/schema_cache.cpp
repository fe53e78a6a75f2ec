#include "game/snapshot/schema_cache.hpp"

namespace vitrine::detail {

SchemaCache::SchemaCache(SnapshotText text) : layouts_(std::make_unique<RecordLayouts>(text)) {
  shared_values().postpones = true;
}

ComponentIndex SchemaCache::declare(const TypeInfo& type, SchemaComponent component) {
  component.type = 0;
  if (declared_ < declarations_.size()) {
    const Declaration& last_time = declarations_[declared_];
    if (last_time.type != &type || last_time.component != component) drop_undeclared();
  }
  if (declared_ == declarations_.size()) append({&type, std::move(component)});
  return static_cast<ComponentIndex>(declared_++);
}

void SchemaCache::append(Declaration declaration) {
  SchemaComponent component = declaration.component;
  component.type = layouts_->add(*declaration.type);
  if (component.name.empty()) {
    component.name = component.tag_number ? std::to_string(*component.tag_number)
                                          : std::string(declaration.type->name);
  }
  // The groups of one relation share its name, and differ by target.
  if (component.role != Role::group) {
    const std::string wanted = component.name;
    for (int copy = 2; !names_.emplace(component.role, component.name).second; ++copy) {
      component.name = wanted + " (" + std::to_string(copy) + ")";
    }
  }
  components_.push_back(std::move(component));
  declarations_.push_back(std::move(declaration));
  schema_ = nullptr;
}

void SchemaCache::drop_undeclared() {
  std::vector<Declaration> earlier = std::exchange(declarations_, {});
  replaced_layouts_ = std::exchange(layouts_, std::make_unique<RecordLayouts>(layouts_->afresh()));
  components_.clear();
  names_.clear();
  schema_ = nullptr;
  for (std::size_t i = 0; i < declared_; ++i) append(std::move(earlier[i]));
}

std::shared_ptr<const Schema> SchemaCache::finish() {
  if (declared_ < declarations_.size()) drop_undeclared();
  if (!schema_) schema_ = std::make_shared<const Schema>(Schema{layouts_->types(), components_});
  replaced_layouts_ = nullptr;
  layouts_->forget_shared_values();
  declared_ = 0;
  return schema_;
}

}  // namespace vitrine::detail

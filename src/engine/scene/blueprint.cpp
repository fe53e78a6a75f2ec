#include "engine/scene/blueprint.hpp"

#include <vitrine/detail/engine_access.hpp>
#include <vitrine/engine/scene.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <unordered_set>

#include "base/guards.hpp"
#include "base/prefetch.hpp"
#include "engine/scene/type_names.hpp"
#include "game/reflect/objects.hpp"
#include "game/reflect/scratch_object.hpp"
#include "game/value/walks.hpp"
#include "project/document/fields.hpp"
#include "project/document/setter_order.hpp"

namespace vitrine::scene {

using document::BodyLine;

namespace {

// Nodes are in the order of the hierarchy, and their text in that of the ids, so each of the three
// steps to it would miss the cache.
void fetch_ahead(std::span<const document::Node> nodes) {
  if (nodes.size() <= 6) return;
  detail::prefetch(nodes[6].layers.data());
  detail::prefetch(&nodes[4].layers.back().object->body);
  const std::string_view body =
      std::string_view(nodes[2].layers.back().object->body).substr(0, 512);
  detail::prefetch(body.data(), body.size());
}

// Whether copies of it would share an object that one of them may change, or must resolve.
bool shares_objects(const TypeInfo& type) {
  return value::holds(value::LiveType(type), [](value::LiveType part) {
    return part->form == Form::shared && (!part->read_only || value::holds_entities(*part));
  });
}

}  // namespace

class Blueprint::Compiler : document::FieldContext {
 public:
  Compiler(Blueprint& blueprint, World& world, const Exists& exists,
           std::vector<document::Problem>& problems)
      : out_(blueprint), world_(world), exists_(exists), problems_(problems) {}

  void compile(const document::Node& node) {
    node_ = &node;
    if (!referred_.empty()) referred_ = document::IdMap<std::uint32_t>();  // Its buckets too.
    for (const document::Layer& layer : node.layers) {
      layer_ = &layer;
      layer_is_new_ = true;
      document::BodyReader reader(layer.object->body);
      while (reader.next(line_)) {
        if (line_.form == BodyLine::Form::field) {
          if (current_ != nullptr && heading_type_->has_setters) {
            waiting_.push_back(line_);
          } else {
            read_field(true);
          }
        } else if (line_.form != BodyLine::Form::comment) {
          read_waiting_fields();
          read_heading();
        }
      }
      read_waiting_fields();
      if (!unknown_here_.empty()) document::overlay(unknown_, std::exchange(unknown_here_, {}));
    }
    if (!unknown_.empty()) {
      const ComponentId id = node.id.empty() ? world_.id<UnknownComponents, Role::resource>()
                                             : world_.id<UnknownComponents>();
      void* kept = add_value({.id = id, .type = &type_of<UnknownComponents>()}).object;
      static_cast<UnknownComponents*>(kept)->text = document::encode(std::exchange(unknown_, {}));
    }
    out_.starts_.push_back(out_.values_.size());
  }

 private:
  static constexpr std::size_t most_problems = 200;

  struct Known {
    Value blank;
    std::string why_not;
    std::string written;
    bool has_setters = false;
  };

  const Known& type_named(std::string_view name, Role role) {
    document::IdMap<Known>& known = types_[static_cast<std::size_t>(role)];
    if (const auto found = known.find(name); found != known.end()) return found->second;
    Known& made = known[std::string(name)];
    made.written = name;
    const Result<ComponentId> id = find_type(world_, name, role);
    if (!id) {
      made.why_not = id.error().message;
      out_.types_.push_back({std::string(name), role, ComponentId::none});
      return made;
    }
    const ComponentInfo info = world_.info(*id);
    out_.types_.push_back({std::string(info.name), info.role, *id});
    if (belongs_in_files(info)) {
      made.blank = {*id, value::holds_entities(*info.type), info.type};
      made.written = written_name(world_, *id);
      made.has_setters = document::has_setters(*info.type);
      out_.shares_objects_ = out_.shares_objects_ || shares_objects(*info.type);
    } else {
      made.why_not = std::string(name) + " cannot be set in a file";
    }
    return made;
  }

  Value& add_value(Value value) {
    if (detail::stored_size(*value.type) != 0) {
      value.object = out_.memory_.allocate(value.type->size, value.type->alignment);
      value.type->operations.construct(*value.type, value.object);
    }
    return out_.values_.emplace_back(value);
  }

  void read_heading() {
    if (layer_is_new_ || heading_.name != line_.name || heading_.form != line_.form)
      run_start_ = out_.values_.size();
    layer_is_new_ = false;
    heading_ = line_;
    current_ = nullptr;
    heading_kept_ = false;
    const bool removal = line_.form == BodyLine::Form::removal;
    const Role role = node_->id.empty()     ? Role::resource
                      : line_.value.empty() ? Role::component
                                            : Role::relation;
    const Known* known = &type_named(line_.name, role);
    if (removal && known->blank.type == nullptr) known = &type_named(line_.name, Role::relation);
    heading_type_ = known;
    if (removal || known->blank.type == nullptr) keep_heading();
    if (known->blank.type == nullptr) {
      if (!removal) report(false, known->why_not);
      return;
    }

    const document::ObjectId target = layer_->resolve(line_.value);
    const auto is_meant = [&](const Value& value) {
      return value.id == known->blank.id && (target.empty() || !value.target ||
                                             out_.references_[value.target.index()].id == target);
    };
    std::vector<Value>& values = out_.values_;
    const auto first = values.begin() + static_cast<std::ptrdiff_t>(out_.starts_.back());
    if (removal) {
      const auto gone = std::stable_partition(first, values.end(), std::not_fn(is_meant));
      std::for_each(gone, values.end(), [](const Value& value) {
        if (value.object != nullptr) detail::destroy_values(*value.type, value.object);
      });
      values.erase(gone, values.end());
      return;
    }
    const auto last = values.begin() + static_cast<std::ptrdiff_t>(run_start_);
    if (const auto found = std::find_if(first, last, is_meant); found != last) {
      current_ = &*found;
    } else {
      current_ = &add_value(known->blank);
      if (role == Role::relation) current_->target = entity_for(line_.value);
    }
  }

  void read_waiting_fields() {
    if (waiting_.empty()) return;
    const detail::ScopedValue later(line_, line_);
    document::read_in_setter_order(*current_->type, std::exchange(waiting_, {}), &BodyLine::name,
                                   [&](const BodyLine& line, bool is_last_try) {
                                     line_ = line;
                                     return read_field(is_last_try);
                                   });
  }

  // False if it is to be tried again.
  bool read_field(bool is_last_try) {
    using Verdict = document::FieldOutcome::Verdict;
    if (current_ != nullptr) {
      const document::FieldOutcome outcome =
          document::read_field(*current_->type, current_->object, line_.name, line_.value, *this);
      if (outcome.verdict == Verdict::read) return true;
      if (outcome.verdict == Verdict::wrong && !is_last_try) return false;
      report(outcome.verdict == Verdict::wrong, outcome.message);
    }
    if (!heading_kept_) keep_heading();
    unknown_here_.back().fields.push_back(
        {std::string(line_.name),
         document::rename_references(line_.value,
                                     [&](std::string_view id) { return layer_->resolve(id); })});
    return true;
  }

  void keep_heading() {
    heading_kept_ = true;
    unknown_here_.push_back({.type = heading_type_->written,
                             .target = layer_->resolve(heading_.value),
                             .removal = heading_.form == BodyLine::Form::removal});
  }

  Entity entity_for(std::string_view id) override {
    const auto [known, is_new] = referred_.try_emplace(
        layer_->resolve(id), static_cast<std::uint32_t>(out_.references_.size()));
    if (is_new) out_.references_.push_back({known->first, out_.starts_.size() - 1});
    if (!exists_(known->first)) report(false, "there is no object " + std::string(id));
    return {known->second, reference_mark};
  }

  // A type that 100,000 objects lack is worth one message.
  void report(bool fatal, const std::string& message) {
    std::string what = message;
    if (line_.form == BodyLine::Form::field)
      what = std::string(heading_.name) + "." + std::string(line_.name) + ": " + message;
    std::unordered_set<std::string>& reported = reported_[fatal ? 1 : 0];
    if (reported.size() == most_problems || !reported.insert(what).second) return;
    const document::Object& object = *layer_->object;
    problems_.push_back({fatal,
                         place_of(*layer_->document, object, object.lines.of(line_.number)) + what,
                         node_->id});
  }

  Blueprint& out_;
  World& world_;
  const Exists& exists_;
  std::vector<document::Problem>& problems_;
  std::array<document::IdMap<Known>, 6> types_;  // by Role
  std::array<std::unordered_set<std::string>, 2> reported_;

  const document::Node* node_ = nullptr;
  // Within a node an object has one number, so that keys are equal just when their objects are.
  document::IdMap<std::uint32_t> referred_;
  const document::Layer* layer_ = nullptr;
  BodyLine line_;
  BodyLine heading_;
  std::vector<BodyLine> waiting_;  // the heading's fields, if its type has setters
  const Known* heading_type_ = nullptr;
  Value* current_ = nullptr;
  bool heading_kept_ = false;
  bool layer_is_new_ = false;
  // The values from here on came from headings of one name, so their targets all differ.
  std::size_t run_start_ = 0;
  std::vector<document::Component> unknown_here_;  // in this layer
  std::vector<document::Component> unknown_;
};

Blueprint::Blueprint(World& world, std::span<const document::Node> nodes, const Exists& exists,
                     std::vector<document::Problem>& problems) {
  values_.reserve(3 * nodes.size());
  Compiler compiler(*this, world, exists, problems);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    fetch_ahead(nodes.subspan(i));
    compiler.compile(nodes[i]);
  }
}

Blueprint::~Blueprint() {
  for (const Value& value : values_) {
    if (value.object != nullptr) detail::destroy_values(*value.type, value.object);
  }
}

std::span<const Blueprint::Value> Blueprint::values(std::size_t node) const {
  return std::span(values_).subspan(starts_[node], starts_[node + 1] - starts_[node]);
}

bool Blueprint::copyable() const {
  return !shares_objects_ && std::all_of(values_.begin(), values_.end(), [](const Value& value) {
    return value.type->trivial || detail::can_copy(*value.type);
  });
}

bool Blueprint::current(World& world) const {
  return std::all_of(types_.begin(), types_.end(), [&](const NamedType& type) {
    return world.find_component(type.name, type.role) == type.id;
  });
}

void Blueprint::give(World& world, std::size_t node, Entity entity,
                     std::span<const Entity> referred, Use use) const {
  for (const Value& value : values(node)) {
    const auto set = [&](void* object) {
      if (value.holds_entities) {
        const auto resolve = [&](Entity& field) {
          if (field.generation() == reference_mark) field = referred[field.index()];
        };
        value::Visited shared;
        value::visit_entities(*value.type, object, resolve, &shared);
        detail::bind_refs(world, value.id, object);
      }
      if (value.target) {
        const Entity target = referred[value.target.index()];
        if (world.exists(target)) world.relate(entity, value.id, target, object);
      } else if (object == nullptr) {
        world.add(entity, value.id);
      } else {
        world.set_raw(entity, value.id, object);
      }
    };
    // An observer may have destroyed it.
    if (entity && !world.exists(entity)) return;
    if (use == Use::move || value.object == nullptr ||
        (value.type->trivial && !value.holds_entities)) {
      set(value.object);
    } else {
      const reflect::ScratchObject copy(*value.type, [&](void* raw) {
        if (value.type->trivial) {
          std::memcpy(raw, value.object, value.type->size);
        } else {
          value.type->operations.copy(*value.type, raw, value.object);
        }
      });
      set(copy.get());
    }
  }
}

document::Node resources_node(const document::Document& document) {
  return {.layers = {{&document, &document.resources}}};
}

}  // namespace vitrine::scene

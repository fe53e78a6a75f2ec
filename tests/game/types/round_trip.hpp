#pragma once

#include <gtest/gtest.h>
#include <vitrine/ecs.hpp>
#include <vitrine/world_listener.hpp>

#include <string>
#include <vector>

#include "game/value/field_path.hpp"

namespace vitrine::test {

// What a World warns of while this lives.
class Warnings : WorldListener {
 public:
  explicit Warnings(World& world) : world_(world) { world.set_listener(this); }
  Warnings(const Warnings&) = delete;
  ~Warnings() override { world_.set_listener(nullptr); }

  std::vector<std::string> all;

 private:
  void frame_ended(World&) override {}
  void warned(World&, std::string_view message) override { all.emplace_back(message); }

  World& world_;
};

// As the bytes of a file would be read.
inline Snapshot reread(const Snapshot& snapshot) {
  return *decode_snapshot(encode_snapshot(snapshot));
}

// The error, or nothing.
inline std::string load_into(World& to, const World& from) {
  const Result<Snapshot> save = from.save();
  if (!save) return save.error().message;
  const Status loaded = to.restore(reread(*save));
  return loaded ? "" : loaded.error().message;
}

template <class T>
T saved_and_loaded(T value) {
  World first;
  World second;
  const Entity entity = first.spawn(std::move(value));
  EXPECT_EQ(load_into(second, first), "");
  EXPECT_EQ(second.state_hash(), first.state_hash());
  return std::move(second.get<T>(entity));
}

template <class T>
std::uint64_t hash_with(T value) {
  World world;
  world.spawn(std::move(value));
  return world.state_hash();
}

// As the console does it. The error, or nothing.
template <class T>
std::string edit(T& object, std::string_view path, const value::Scalar& wanted) {
  const Result<value::FieldPath> field = value::FieldPath::find(type_of<T>(), path);
  if (!field) return field.error().message;
  value::FieldValues values;
  Status status = field->convert(wanted, values);
  if (status) status = field->write(&object, values, 0);
  return status ? "" : status.error().message;
}

// Saves an Old, and loads it as if the program had since changed it into a New.
template <class New, class Old>
Result<New> migrated(Old value) {
  World first;
  const Entity entity = first.spawn(std::move(value));
  Snapshot save = *first.save();
  Schema schema = *save.schema;
  for (SchemaComponent& component : schema.components) {
    if (component.name == type_of<Old>().name) component.name = type_of<New>().name;
  }
  save.schema = std::make_shared<const Schema>(std::move(schema));
  World second;
  second.destroy(second.spawn(New{}));
  if (const Status loaded = second.restore(reread(save)); !loaded) return loaded.error();
  return std::move(second.get<New>(entity));
}

}  // namespace vitrine::test

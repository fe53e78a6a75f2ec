// Takes steps such as "door=1 save FILE" or "load FILE lamp hash", and prints what they give.
#include "game/ecs/namesakes/game.hpp"

#include <cstdio>
#include <memory>

std::map<std::string, Part>& parts() {
  static std::map<std::string, Part> all;
  return all;
}

namespace {

vitrine::Status save_as_release_1_0(const vitrine::World& world, const std::string& path) {
  vitrine::Snapshot save = *world.save();
  auto schema = std::make_shared<vitrine::Schema>(*save.schema);
  for (vitrine::SchemaComponent& component : schema->components) component.origin.clear();
  save.schema = schema;
  return write_snapshot(save, path);
}

}  // namespace

int main(int count, char** arguments) {
  vitrine::World world;
  world.spawn();
  for (int at = 1; at < count; ++at) {
    const std::string step = arguments[at];
    vitrine::Status status;
    if (step == "save") {
      status = world.save(arguments[++at]);
    } else if (step == "save-1.0") {
      status = save_as_release_1_0(world, arguments[++at]);
    } else if (step == "load") {
      status = world.load(arguments[++at]);
    } else if (step == "hash") {
      std::printf("%s ", std::to_string(world.state_hash()).c_str());
    } else if (step == "count") {
      std::printf("%zu ", world.components().size());
    } else if (const std::size_t sign = step.find('='); sign != step.npos) {
      parts().at(step.substr(0, sign)).set(world, std::stoi(step.substr(sign + 1)));
    } else {
      std::printf("%s ", parts().at(step).show(world).c_str());
    }
    if (!status) std::printf("[%s] ", status.error().message.c_str());
  }
}

// Reading, writing and opening a large scene, beside nlohmann::json on the same data.
#include <vitrine/engine/graphics.hpp>
#include <vitrine/engine/scene.hpp>
#include <vitrine/world.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdio>
#include <thread>

#include "editor/model/operations.hpp"
#include "editor/model/session.hpp"
#include "game/wire/process.hpp"
#include "project/build/files.hpp"
#include "project/document/fields.hpp"
#include "project/document/project.hpp"
#include "project/document/text_file.hpp"
#include "timing.hpp"

namespace {

using namespace vitrine;
using bench::median_ms;

void require(const Status& status) {
  if (status) return;
  std::fprintf(stderr, "scene_bench: %s\n", status.error().message.c_str());
  std::exit(1);
}

// Groups of a hundred, each object with a Transform, a Mesh and a Material.
void make_scene(std::size_t count, document::Document& scene, nlohmann::json& json) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<float> unit(0, 1);
  document::ObjectId group;
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3 at = Vec3{unit(random), unit(random), unit(random)} * 100.0F;
    const Vec3 turn{0, unit(random) * 360, 0};
    const Color color{unit(random), unit(random), unit(random), 1};
    document::FieldContext none;
    const auto text = [&]<class T>(const T& value) {
      return value_text({type_of<T>(), &value}, none);
    };
    document::Object object{
        .id = random_id(scene, random),
        .name = "Rock " + std::to_string(i),
        .parent = i % 100 == 0 ? "" : group,
        .order = static_cast<double>(i),
        .body = document::encode(
            {{.type = "Material", .fields = {{"color", text(color)}}},
             {.type = "Mesh", .fields = {{"model", "\"sphere\""}}},
             {.type = "Transform", .fields = {{"position", text(at)}, {"rotation", text(turn)}}}})};
    if (i % 100 == 0) group = object.id;
    nlohmann::json& entry = json[object.id];
    entry = {{"name", object.name}, {"parent", object.parent}, {"order", i}};
    for (const document::Component& component : document::decode(object.body)) {
      for (document::Field field : component.fields) {
        std::replace(field.value.begin(), field.value.end(), '(', '[');
        std::replace(field.value.begin(), field.value.end(), ')', ']');
        entry[component.type][field.path] = nlohmann::json::parse(field.value);
      }
    }
    scene.put(std::move(object));
  }
}

void settle(editing::Session& session) {
  for (session.poll(); !session.in_step(); session.poll()) {
    const editing::HostStatus host = session.status(editing::HostRole::edit);
    if (host.state == editing::HostStatus::State::failed) require(Error{host.problem});
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

}  // namespace

int main(int argc, char** argv) {
  const bool quick = argc > 1 && std::string_view(argv[1]) == "--quick";
  const std::size_t count = quick ? 2'000 : 100'000;
  const int runs = quick ? 1 : 5;
  const project::Temporary temporary(project::fs::temp_directory_path() /
                                     ("vitrine-scene-bench-" + std::to_string(wire::process_id())));
  const std::string folder = project::utf8_path(temporary.path());
  const std::string path = "scenes/main.scene";
  std::string text;
  double json_read = 0;
  const auto row = [&](const char* what, double ms) {
    std::printf("%-46s %8.1f ms  %5.2f of the JSON parse\n", what, ms, ms / json_read);
  };
  {
    document::Document scene;
    nlohmann::json json;
    make_scene(count, scene, json);
    require(write_project(document::Project{.start_scene = path}, folder));
    text = to_text(scene);
    require(document::write_text_file(document::join_path(folder, path), text));
    std::printf("%zu objects, %.1f MB\n", count, static_cast<double>(text.size()) / 1e6);
    const std::string json_text = json.dump();
    json_read = median_ms(runs, [&] { return nlohmann::json::parse(json_text); });
    row("nlohmann::json parses the same data", json_read);
    row("parse", median_ms(runs, [&] { return *document::parse(text, path); }));
    row("write as text", median_ms(runs, [&] { return to_text(scene); }));
  }
  row("load_scene: read, parse and spawn", median_ms(runs, [&] {
        World world;
        for ([[maybe_unused]] auto id :
             {world.id<Transform>(), world.id<Mesh>(), world.id<Material>()}) {
        }
        set_scene_folder(world, folder);
        if (!load_scene(world, path)->warnings.empty() || world.size() != count)
          require(Error{"a wrong load"});
        return world;
      }));

  const auto open = [&] {
    auto session = *editing::Session::open({.folder = folder,
                                            .host_program = VITRINE_HOST,
                                            .draws = false,
                                            .autosave_interval = std::chrono::hours(1)});
    settle(*session);
    if (session->entities().size() != count) require(Error{"the host lacks objects"});
    return session;
  };
  row("open in the editor, starting its host", median_ms(runs, open));
  const auto session = open();
  editing::Scene& scene = session->scene();
  document::ObjectId id;
  row("list the roots for the first time",
      median_ms(1, [&] { return id = scene.children({}).front(); }));
  float x = 0;
  row("move an object, until the host has it", median_ms(4 * runs + 1, [&] {
        require(set_transform(scene, id, {{++x, 0, 0}}));
        return settle(*session), 0;
      }));
  row("delete 100 objects and undo, likewise", median_ms(runs, [&] {
        require(destroy(scene, {&id, 1}));
        settle(*session);
        require(scene.undo());
        return settle(*session), 0;
      }));
  session->discard_edits();
}

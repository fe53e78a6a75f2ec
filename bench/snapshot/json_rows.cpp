#include <nlohmann/json.hpp>
#include <typeinfo>

#include "base/file_io.hpp"
#include "console/formats/files.hpp"
#include "measure.hpp"
#include "rows.hpp"
#include "stress/entities.hpp"

namespace vitrine::bench {
namespace {

// Numbers are bare. All else is a string, and a struct the text of its to_string().
template <class... Part>
std::string json_string(const Part&... parts) {
  std::string text = "\"";
  ((text.append(text.size() > 1 ? ", " : "") += parts), ...);
  return text += '"';
}
template <class Number>
std::string json_value(Number number) {
  return std::to_string(number);
}
std::string json_value(char c) { return json_string(c); }
std::string json_value(const std::string& text) { return json_string(text); }
std::string json_value(const stress::s1& s) {
  return json_string(json_value(s.i), json_value(s.d));
}
std::string json_value(const stress::s2& s) {
  return json_string(json_value(s.a), json_value(s.b), s.text);
}
std::string json_value(const stress::s3& s) {
  return json_string(json_value(s.f), json_value(s.d), s.c, json_value(s.i));
}
std::string json_value(const stress::s4& s) { return json_string(s.first, s.second); }

template <class... T>
void append_archetype(std::string& text, World& world) {
  text += R"({"hash":"1","archetype":{"hash":1,"types":[)";
  ((text += std::to_string(typeid(T).hash_code()) + ","), ...);
  text += R"(1],"maps":[)";
  ((text += R"({"name":")" + std::string(typeid(T).name()) + R"(","id":)" +
            std::to_string(typeid(T).hash_code()) + "},"),
   ...);
  text += R"({"name":"N4vecs7HandleTILm32ELm24ELm8EEE","id":1}],"entities":[)";
  world.query<const T...>().each([&](Entity entity, const T&... values) {
    // The archetype with s4 has all the components of another one.
    if (!(std::is_same_v<T, stress::s4> || ...) && world.has<stress::s4>(entity)) return;
    const std::string index = std::to_string(entity.index());
    text.append(R"({"index":)").append(index).append(R"(,"version":0,"stgindex":0,"value":)");
    text.append(index).append(R"(,"values":[)");
    (text.append(json_value(values)).append(","), ...);
    text += R"("<unknown>"]},)";
  });
  text.back() = ']';
  text += "}},";
}

std::string vecs_json(World& world, Entities entities) {
  using stress::s1, stress::s2, stress::s3, stress::s4, std::string;
  string text =
      R"({"cmd":"snapshot","entities":)" + std::to_string(world.size()) + R"(,"archetypes":[)";
  if (entities == Entities::simple) {
    append_archetype<int, double, float, string>(text, world);
  } else {
    append_archetype<int, s1, s2, string>(text, world);
    append_archetype<int, s2, s3, float, double>(text, world);
    append_archetype<int, s3, string, char, double>(text, world);
    append_archetype<int, s4, s1, s3, string, float, double, char>(text, world);
  }
  text.back() = ']';
  return text += '}';
}

}  // namespace

JsonFile write_vecs_json(Entities entities, std::size_t count, const std::string& path) {
  setenv("VITRINE_CONSOLE", "off", 1);
  World world;
  stress::spawn(world,
                entities == Entities::simple ? stress::Shape::simple : stress::Shape::complex, 0,
                count);
  std::string text;
  const double ms = time_ms([&] { text = vecs_json(world, entities); });
  require(static_cast<bool>(detail::write_file_atomically(path, std::as_bytes(std::span(text)))),
          "cannot write a temporary file");
  return {ms, static_cast<double>(text.size())};
}

JsonReading read_with_vitrine(const std::string& path, std::size_t count) {
  const Stopwatch watch;
  const Snapshot snapshot = *formats::open_snapshot(path);
  const double ms = watch.ms();
  require(snapshot.entity_count() == count && snapshot.notes.empty(), "Vitrine misread the JSON");
  return {ms, peak_resident_bytes()};
}

JsonReading read_with_nlohmann(const std::string& path, std::size_t count) {
  const detail::Buffer file = *detail::read_whole_file(path);
  const char* text = reinterpret_cast<const char*>(file.bytes.data());
  const Stopwatch watch;
  // Left to the end of the process, since taking it apart is slow too.
  const auto* json = new nlohmann::json(nlohmann::json::parse(text, text + file.bytes.size()));
  const double ms = watch.ms();
  std::size_t rows = 0;
  for (const nlohmann::json& entry : json->at("archetypes"))
    rows += entry.at("archetype").at("entities").size();
  require(rows == count, "nlohmann misread the JSON");
  return {ms, peak_resident_bytes()};
}

}  // namespace vitrine::bench

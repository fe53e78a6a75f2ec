// Uses the whole game-side API of release 1.0: game_side FILES SCRATCH, both folders.
// files/world.vsnap is the world.vsnap that release 1.0 of this program left in SCRATCH.
#include <vitrine/snapshot_writer.hpp>
#include <vitrine/source.hpp>
#include <vitrine/vitrine.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <unordered_set>

#include "check.h"

static_assert(VITRINE_VERSION >= 10000 && VITRINE_VERSION_MAJOR >= 1);
static_assert(VITRINE_VERSION_MINOR + VITRINE_VERSION_PATCH >= 0 && sizeof VITRINE_VERSION_STRING > 5);

namespace v = vitrine;
using v::Entity;
using Entities = std::vector<Entity>;
using Names = std::vector<std::string>;

struct Position { float x, y; };
struct Velocity { float dx, dy; };
struct Frozen {};
struct Leg { int length; };
struct Gravity { float pull; };
struct Landed { Entity who; };
struct Owes { int coins; };
enum class Team : std::uint8_t { red, blue };
struct Hero {
  static constexpr v::ComponentOptions vitrine_options{.renamed_from = "Champion"};
  std::string title;
  Team team;
  std::array<std::int16_t, 2> pair;
  std::vector<Position> trail;
  std::optional<double> luck;
  Entity rival;
  bool brave;
};
struct Burning {
  static constexpr v::ComponentOptions vitrine_options{.storage = v::Storage::sparse};
  int heat;
};
struct Pinned {
  static constexpr v::ComponentOptions vitrine_options{.storage = v::Storage::stable, .saved = false};
  explicit Pinned(int given = 0) : value(given) {}
  int value;
};
struct Married {
  static constexpr v::ComponentOptions vitrine_options{
      .exclusive = true, .symmetric = true, .acyclic = false, .grouped = false,
      .on_target_death = v::OnTargetDeath::unrelate};
};
struct Inside {};
template <>
inline constexpr v::ComponentOptions vitrine::component_options<Inside>{
    .grouped = true, .on_target_death = v::OnTargetDeath::destroy_source};

class Body {
  float mass_ = 2;
  friend void vitrine_describe(v::Description<Body>& type) {
    type.name("Mass").field("kg", &Body::mass_).hints(
        &Body::mass_, {.min = 0, .max = 9, .unit = "kg", .tooltip = "t", .renamed_from = "m",
                       .color = false, .hidden = false, .read_only = true});
  }
};
class Secret {
  std::string text_;
};
template <>
inline constexpr bool vitrine::enable_copy<Secret> = true;
enum class Far { away = 100'001 };
void vitrine_describe(v::Description<Far>& type) { type.enumerator("away", Far::away); }

static std::string files, scratch, misuse;

static void values() {
  constexpr Entity handle{42, 3};
  static_assert(handle.index() == 42 && handle.generation() == 3 && handle && !Entity{});
  static_assert(handle.bits() == 0x3'0000'002A && Entity::from_bits(handle.bits()) == handle);
  CHECK(to_string(handle) == "#42v3" && to_string(Entity{}) == "none" && Entity{1, 0} < Entity{2, 0});
  CHECK(std::unordered_set<Entity>{handle, handle}.size() == 1);
  const v::Status failed = v::Error{"why"};
  const v::Result<std::string> good = std::string("ok"), bad = v::Error{"no"};
  CHECK(v::Status{} && !failed && failed.error().message == "why");
  CHECK(good && *good == "ok" && good->size() == 2 && !bad && bad.error().message == "no");
}

static void reflection() {
  const v::TypeInfo& hero = v::type_of<Hero>();
  CHECK(hero.name == "Hero" && hero.size == sizeof(Hero) && hero.alignment == alignof(Hero));
  CHECK(hero.kind == v::Kind::structure && !hero.empty && !hero.trivial && hero.fields.size() == 7);
  using enum v::Kind;
  const v::Kind kinds[] = {string, enumeration, array, vector, optional, entity, boolean};
  for (std::size_t at = 0; at < 7; ++at) CHECK(hero.fields[at].type->kind == kinds[at]);
  const v::Kind stored[] = {opaque, boolean, character, int8, int16, int32, int64, uint8, uint16,
                            uint32, uint64, float32, float64, enumeration, entity, string,
                            structure, array, vector, optional, pointer};
  for (std::size_t at = 0; at < std::size(stored); ++at) CHECK(std::size_t(stored[at]) == at);
  const v::EnumeratorInfo blue = hero.fields[1].type->enumerators[1];
  CHECK(blue.name == "blue" && blue.value == 1 && hero.fields[2].type->count == 2);
  CHECK(v::same_layout(*hero.fields[3].type->element, v::type_of<Position>()));
  const v::FieldInfo& mass = v::type_of<Body>().fields[0];
  CHECK(v::type_of<Body>().name == "Mass" && mass.name == "kg" && mass.offset == 0);
  CHECK(mass.hints.max == 9 && mass.hints.unit == "kg" && mass.hints.read_only);
  CHECK(v::type_of<Secret>().operations.copy && v::type_of<Far>().enumerators[0].name == "away");

  const v::TypeInfo& list = v::type_of<std::vector<int>>();
  const v::TypeOperations& can = list.operations;
  std::vector<int> numbers;
  can.resize(list, &numbers, 5);
  CHECK(can.size(list, &numbers) == 5 && can.data(list, &numbers) == numbers.data());
  CHECK(v::heap_bytes(list, &numbers) == can.capacity(list, &numbers) * sizeof(int));
  CHECK(can.construct && can.move && can.destroy && !can.text && !can.clear_padding);
}

static void entities() {
  std::pmr::unsynchronized_pool_resource memory;
  v::ThreadPool threads{2};
  const v::MisuseHandler note = [](std::string_view message) { misuse = message; };
  v::World world{{.memory = &memory, .executor = &threads, .on_misuse = note,
                  .instruction_set = v::InstructionSet::baseline}};
  CHECK(threads.concurrency() == 2 && v::best_instruction_set() <= v::InstructionSet::avx512);
  world.reserve<Position>(10);
  const Entity ship = world.spawn(Position{1, 2});
  Entity two[2];
  world.spawn_n(3, Position{}, Frozen{});
  world.spawn_n(std::span<Entity>(two), Position{5, 0});
  world.spawn_n(4, [](std::size_t at) { return std::pair{Position{float(at), 0}, Frozen{}}; });
  CHECK(world.size() == 10 && world.alive(two[1]));

  const v::Ref<Position> ref = world.ref<Position>(ship);
  world.set(ship, Velocity{3, 4}, Burning{7});
  world.get<Position>(ship).x = 9;
  CHECK(ref && ref->x == 9 && (*ref).y == 2 && ref.entity() == ship);
  CHECK(world.has<Position, Burning>(ship) && std::as_const(world).get<Velocity>(ship).dy == 4);
  world.remove<Velocity, Frozen>(ship);
  CHECK(!world.try_get<Velocity>(ship) && std::as_const(world).try_get<Burning>(ship)->heat == 7);
  CHECK(world.emplace<Pinned>(ship, 6).value == 6);
  float sum = 0;
  world.get_each<const Position>(two, [&](const Position& p) { sum += p.x; });
  CHECK(sum == 10);

  for (int length : {1, 2, 3}) world.append(ship, Leg{length});
  world.remove_instance<Leg>(ship, 0);
  world.query<v::Each<Leg>>().each([](v::Each<Leg> leg) { leg->length *= 10; });
  CHECK(world.instances<Leg>(ship)[0].length == 20 && world.get<v::Many<Leg>>(ship).items.size() == 2);

  world.disable(ship);
  CHECK(!world.enabled(ship) && world.has<v::Disabled>(ship) && world.query<Position>().count() == 9);
  CHECK(world.query<Position>().include_disabled().count() == 10);
  world.enable(ship);
  Entity late;
  {
    const auto scope = world.defer();
    late = world.spawn();
    CHECK(world.exists(late) && !world.alive(late));
  }
  CHECK(world.destroy(late) && !world.destroy(late));
  world.set(late, Frozen{});
  CHECK(misuse.find(to_string(late)) != std::string::npos && world.set_misuse_handler(nullptr) == note);
  CHECK(world.revive(late) && world.alive(late));

  const v::WorldStats stats = world.stats();
  CHECK(stats.entities == 11 && stats.components > 11 && stats.archetypes == 4 && stats.pairs == 0);
  CHECK(stats.component_bytes <= stats.reserved_bytes);
  v::World moved = std::move(world);
  CHECK(ref->x == 9);
  moved.shrink();
  CHECK(moved.stats().empty_archetypes <= stats.empty_archetypes && moved.validate());
  moved.clear();
  CHECK(moved.size() == 0 && !ref);
}

static void queries() {
  v::World world;
  const Entity a = world.spawn(Position{3, 0}, Velocity{1, 0});
  const Entity b = world.spawn(Position{1, 0}, Velocity{1, 0}, Frozen{});
  world.spawn(Position{2, 0});
  world.set_resource(Gravity{1});
  auto moving = world.query<Position, const Velocity>().without<Frozen>();
  const auto step = [](Position& p, const Velocity& speed) { p.x += speed.dx; };
  moving.each(step);
  moving.par_each(step);
  moving.each(v::simd(step));
  moving.each_chunk([](std::span<Position> p, std::span<const Velocity> s) { p[0].x += s[0].dx; });
  for (auto [p, speed] : moving) step(p, speed);
  CHECK(std::get<0>(moving.single()).x == 8 && moving.contains(a) && moving.entities() == Entities{a});

  std::vector<float> order;
  world.query<const Position, const Velocity*, v::Res<const Gravity>>().each_sorted(
      [](const Position& p, const Velocity*, v::Res<const Gravity>) { return p.x; },
      [&](Entity, const Position& p, const Velocity* speed, v::Res<const Gravity> gravity) {
        order.push_back(speed ? p.x : -gravity->pull);
      });
  CHECK(order == std::vector<float>{1, -1, 8});
  CHECK(world.query<v::With<Velocity>, v::Without<Frozen>>().entities() == Entities{a});
  CHECK(world.query<>().with<Frozen>().entities() == Entities{b});
  CHECK(world.query<>().any_of<Frozen, Velocity>().count() == 2);

  auto added = world.query<>().added<Burning>();
  auto changed = world.query<>().changed<Position>();
  auto removed = world.query<>().removed<Velocity>();
  CHECK(added.empty() && changed.count() == 3);
  changed.each([](Entity) {});
  world.get<Position>(b).y = 1;
  moving.set_all(Burning{1});
  moving.remove_all<Velocity>();
  CHECK(added.entities() == Entities{a} && changed.entities() == Entities{b} && removed.count() == 1);
  CHECK(world.query<v::Added<Burning>, v::Changed<Position>>().count() == 1);
  CHECK(world.query<v::Removed<Frozen>>().empty());

  const v::ComponentId boss = world.tag("boss");
  world.query<Velocity>().add_all(boss);
  CHECK(world.query<>().with(boss).count() == 1 && world.query<>().without(boss).count() == 2);
  world.query<>().remove_all(boss);
  CHECK(!world.has(b, boss));
  world.query<Frozen>().destroy_all();
  CHECK(world.size() == 2);
}

static void relations() {
  v::World world;
  const Entity ann = world.spawn(Position{1, 0}), bob = world.spawn(Position{2, 0}), cat = world.spawn();
  CHECK(world.relate(ann, bob, Owes{5}) && world.relate(ann, cat, Owes{6}) && world.relate<Married>(ann, bob));
  CHECK(world.related<Married>(bob, ann) && world.relation<Owes>(ann, cat)->coins == 6);
  const v::Relatives lenders = world.targets<Owes>(ann);
  CHECK(lenders.size() == 2 && !lenders.empty() && lenders.to_vector() == Entities{bob, cat});
  for (const Entity debtor : world.sources<Owes>(bob)) CHECK(debtor == ann);
  int owed = 0;
  world.query<v::Pair<const Owes>>().each([&](v::Pair<const Owes> debt) { owed += debt.target() == cat ? debt->coins : 0; });
  CHECK(owed == 6 && world.target<Owes>(ann) == bob);
  CHECK(world.query<>().related<Owes>(bob).count() == 1 && world.query<>().not_related<Married>().count() == 1);
  world.unrelate<Owes>(ann, bob);
  world.unrelate_all<Married>();
  CHECK(world.target<Owes>(ann) == cat && !world.related<Married>(ann));

  world.set_name(ann, "ann");
  world.set(bob, v::EntityName{"bob"});
  CHECK(world.set_parent(bob, ann, v::World::last_child) && world.set_parent(cat, ann, 0));
  CHECK(world.parent(bob) == ann && world.children(ann).to_vector() == Entities{cat, bob});
  CHECK(world.path(bob) == "ann/bob" && world.find("ann/bob") == bob && world.find("bob", ann) == bob);
  CHECK(world.name(bob) == "bob" && world.related<v::ChildOf>(bob, ann));
  world.query<Position, v::Parent<Position*>>().parents_first().each(
      [](Position& p, v::Parent<Position*> parent) { p.x += parent ? parent->x : 0; });
  CHECK(world.get<Position>(bob).x == 3 && world.query<v::Parent<Position>, v::ParentsFirst>().count() == 2);
  CHECK(world.children(world.clone(ann)).size() == 2);

  const Entity tank = world.prefab(Position{1, 1}, Leg{1});
  const Entity heavy = world.variant(tank, Leg{2});
  const Entity boss = world.instantiate(heavy, Frozen{});
  CHECK(world.has<v::Prefab>(tank) && world.related<v::VariantOf>(heavy, tank));
  CHECK(world.get<Leg>(boss).length == 2 && world.has<Position, Frozen>(boss));
  CHECK(world.instantiate_n(3, tank).size() == 3 && world.query<Leg>().count() == 4);
  world.relate<Inside>(boss, bob);
  world.destroy(ann);
  CHECK(!world.alive(bob) && !world.alive(boss));
}

static void events() {
  v::World world;
  world.set_resource(Gravity{2});
  world.resource<Gravity>().pull = 3;
  CHECK(std::as_const(world).resource<Gravity>().pull == 3 && std::as_const(world).try_resource<Gravity>());
  world.remove_resource<Gravity>();
  CHECK(!world.try_resource<Gravity>());

  std::string heard;
  const v::ObserverId adding = world.on_add<Leg>([&](Entity, Leg&) { heard += 'a'; });
  world.on_set<Leg>([&](Entity, Leg& leg) { heard += char('0' + leg.length); });
  world.on_remove<Leg>([&](Entity, const Leg&) { heard += 'r'; });
  const Entity who = world.spawn(Leg{1});
  world.set(who, Leg{2});
  world.remove<Leg>(who);
  world.remove_observer(adding);
  world.set(who, Leg{3});
  CHECK(heard == "a12r3");

  v::EventReader<Landed> reader = world.reader<Landed>();
  world.send(Landed{who});
  world.end_frame();
  CHECK(reader.size() == 1 && world.frame() == 1);
  for (const Landed& landed : reader) CHECK(landed.who == who);
  CHECK(reader.empty());
}

static void types_made_at_run_time() {
  v::World world;
  const v::TypeInfo& number = v::type_of<int>();
  const int five = 5;
  const v::TypeInfo& mood = world.keep(*v::RuntimeType::enumeration("Mood", {{"calm", 0}}, v::Kind::uint8));
  CHECK(mood.size == 1 && v::RuntimeType::array(number, 3)->info().size == 12);
  CHECK(v::RuntimeType::vector(number)->info().kind == v::Kind::vector);
  CHECK(v::RuntimeType::optional(number)->info().kind == v::Kind::optional);
  CHECK(!v::RuntimeType::array(number, v::RuntimeType::max_size));
  const v::RuntimeField points{.name = "points", .type = &number, .hints = {}, .initial = &five};
  v::ComponentId mana = *world.define(*v::RuntimeType::structure("Mana", {points}));
  const v::ComponentInfo info = world.info(mana);
  CHECK(info.name == "Mana" && info.type->size == 4 && info.role == v::Role::component && info.options.saved);
  CHECK(world.find_component("Mana") == mana && world.find_component("Nothing") == v::ComponentId::none);

  int heard = 0, seven = 7;
  world.on_add(mana, [&](Entity, void* value) { heard += *static_cast<int*>(value); });
  world.on_set(mana, [&](Entity, void* value) { heard += *static_cast<int*>(value) == 7 ? 100 : 0; });
  world.on_remove(mana, [&](Entity, void*) { heard += 1000; });
  const Entity wizard = world.spawn(), pupil = world.spawn();
  world.add(wizard, mana);
  world.remove(wizard, mana);
  world.set_raw(wizard, mana, &seven);
  CHECK(heard == 1112 && world.components(wizard) == std::vector{mana} && !world.components().empty());
  const v::QueryTerm terms[] = {{mana, v::QueryTerm::Use::write}, {world.tag(47), v::QueryTerm::Use::without, {}}};
  const v::DynamicQuery query = world.query(terms);
  query.each_chunk([](const v::QueryRun& run) { *static_cast<int*>(run.columns[0]) += int(run.entities.size()); });
  mana = *world.redefine(*v::RuntimeType::structure("Mana", {points, {"mood", &mood, {}, nullptr}}));
  CHECK(*static_cast<int*>(world.try_get(wizard, mana)) == 8 && !std::as_const(world).try_get(pupil, mana));

  const v::ComponentId owes = world.id<Owes, v::Role::relation>();
  Owes debt{4};
  CHECK(world.relate(pupil, owes, wizard, &debt) && static_cast<Owes*>(world.relation(pupil, owes))->coins == 4);
  CHECK(world.targets(pupil, owes).size() == 1 && world.sources(wizard, owes).size() == 1);
  world.unrelate(pupil, owes, wizard);
  CHECK(!world.related<Owes>(pupil));
  const v::ComponentId landed = world.id<Landed, v::Role::event>();
  v::EventReader<std::byte> reader = world.reader(landed);
  Landed event{pupil};
  world.send_raw(landed, &event);
  CHECK(reader.size() == 1);
}

struct OneThread : v::Executor {
  unsigned concurrency() const override { return 1; }
  void run(unsigned workers, Job job, void* context) override {
    for (unsigned worker = 0; worker < workers; ++worker) job(context, worker);
  }
};

struct Witness : v::WorldListener {
  Names heard;
  void frame_ended(v::World&) override { heard.push_back("frame"); }
  void detached(v::World&) override { heard.push_back("detached"); }
  void world_moved(v::World&) override {}
  bool follows_systems() override { return true; }
  void before_system(v::World&, std::string_view name) override { heard.emplace_back(name); }
  void after_system(v::World&, std::string_view) override {}
  void work_begins(v::World&, std::string_view) override {}
  void work_ended(v::World&) override {}
  bool scope_begins(v::World&, std::string_view name) override { return heard.emplace_back(name), true; }
  void scope_ended(v::World&) override {}
};

static void systems() {
  OneThread executor;
  Witness witness;
  v::World world{{.executor = &executor}};
  world.set_resource(Gravity{4});
  const Entity ball = world.spawn(Position{0, 2}), model = world.prefab(Leg{8});
  const v::ComponentId mark = world.tag("mark");
  const v::QueryTerm touched[] = {{world.id<Leg>(), v::QueryTerm::Use::read}};
  int landings = 0;
  v::Time seen;
  v::Schedule schedule;
  schedule.add_phase("physics", {.before = "update", .after = {}, .step = 0.25, .max_steps = 4, .once = false});
  schedule.add("fall", [](Position& p, v::Res<const Gravity> g, v::Time time) { p.y -= g->pull * time.delta; })
      .in("physics").parallel();
  schedule.add("count", [&](v::EventReader<Landed> events, v::Time time) {
    for (const Landed& landed : events) landings += landed.who == ball;
    seen = time;
  }).after("land").exclusive();
  schedule.add("land", [=](Entity e, const Position& p, v::Commands commands, v::EventWriter<Landed> events) {
    if (p.y > 0 || !commands.alive(e)) return;
    events.send({e});
    commands.remove<Position>(e);
    commands.set(e, Frozen{});
    commands.add(e, mark);
    commands.remove(e, mark);
    commands.append(e, Leg{1});
    const Entity dust = commands.spawn(Burning{1});
    commands.set_parent(dust, e);
    commands.relate(dust, e, Owes{1});
    commands.unrelate<Owes>(dust);
    commands.destroy(commands.clone(dust));
    commands.instantiate(model);
    commands.set_resource(Gravity{0});
  }).late_commands();
  schedule.add("never", [](v::World& all) { all.clear(); }).when([] { return false; }).touches(touched).may_match_nothing().before("land");
  schedule.add("gone", [](v::Query<Position>) {}).in("startup").when([](v::World&) { return true; });
  CHECK(schedule.remove("gone") && !schedule.remove("gone") && schedule.check());

  schedule.run(world, 0.25);
  const v::SystemInfo fall = schedule.systems().at(0);
  CHECK(fall.name == "fall" && fall.phase == "physics" && fall.matches == 1 && fall.enabled && !fall.exclusive);
  CHECK(fall.reads == Names{"Gravity"} && fall.writes == Names{"Position"} && fall.required == fall.writes);
  CHECK(fall.has_query && !fall.may_match_nothing && fall.excluded.empty() && fall.before.empty() && fall.after.empty() && fall.tables.size() == 1);
  for (const v::ThreadSpan& span : fall.spans) CHECK(span.thread == 0 && span.duration_ns <= span.start_ns + fall.duration_ns + 1);
  schedule.run_phase(world, "physics", 0.25);
  schedule.run(world, 0.125);
  CHECK(landings == 1 && seen.delta == 0.125F && seen.elapsed == 0.375 && seen.frame == 1 && seen.blend <= 1);
  CHECK(world.has<Frozen>(ball) && !world.has(ball, mark) && world.children(ball).size() == 1);
  CHECK(world.query<Leg>().count() == 1 && world.resource<Gravity>().pull == 0 && world.systems().size() == 4);
  schedule.set_time(world, 10);
  schedule.run(world, 0);
  CHECK(seen.elapsed == 10);

  CHECK(schedule.set_enabled("fall", false) && world.set_system_enabled("land", false) && schedule.remove("never"));
  world.set_listener(&witness);
  CHECK(world.listener() == &witness);
  { const v::Scope scope{world, "mine"}; }
  schedule.run(world);
  world.set_listener(nullptr);
  CHECK(witness.heard == Names{"mine", "count", "frame", "detached"});
}

static void fill(v::World& world) {
  const Entity orc = world.spawn(Position{1, 2}, Burning{3}, v::EntityName{"orc"});
  const Entity hero = world.spawn(Hero{"Zoë", Team::blue, {-1, 2}, {{3, 4}, {5, 6}}, 0.5, orc, true}, Body{});
  world.destroy(world.spawn());
  world.set_parent(orc, hero);
  world.relate(orc, hero, Owes{7});
  world.relate<Inside>(orc, hero);
  world.append(orc, Leg{8});
  world.add(orc, world.tag(47));
  world.add(hero, world.tag("boss"));
  world.set_resource(Gravity{9.5F});
  world.end_frame();
  world.send(Landed{orc});
}

static void saves() {
  v::World world, loaded;
  fill(world);
  CHECK(world.save(scratch + "/world.vsnap") && loaded.load(files + "/world.vsnap"));
  CHECK(loaded.state_hash() == world.state_hash() && loaded.frame() == 1 && loaded.reader<Landed>().size() == 1);
  const Hero& hero = loaded.get<Hero>(Entity{1, 0});
  CHECK(hero.title == "Zoë" && hero.trail.at(1).y == 6 && hero.luck == 0.5 && loaded.name(hero.rival) == "orc");
  CHECK(loaded.spawn() == Entity{2, 1});

  const v::Snapshot before = world.snapshot();
  const std::uint64_t hash = world.state_hash();
  const Entity orc{0, 0};
  CHECK(before.entity_count() == 2 && before.component_count() == 6 && before.byte_count() > 0);
  CHECK(world.snapshot({&orc, 1}).entity_count() == 1 && v::validate_snapshot(before));
  world.destroy(orc);
  const v::Result<v::Snapshot> after = v::decode_delta(before, v::encode_delta(before, *world.save()));
  CHECK(after && after->entity_count() == 1);
  CHECK(v::write_snapshot(before, scratch + "/small.vsnap", {.compress = true}));
  CHECK(world.restore(*v::read_snapshot(scratch + "/small.vsnap")) && world.state_hash() == hash);
  const v::MergedEntity merged = world.merge(*v::decode_snapshot(v::encode_snapshot(before)))->at(0);
  CHECK(world.size() == 4 && merged.live != merged.saved && world.alive(merged.live));
  CHECK(!world.load(files + "/missing.vsnap"));
}

struct Particles : v::Source {
  v::SnapshotWriter writer{{.text = v::SnapshotText::none, .share_unchanged = true}};
  Entity id{7, 0};
  Position place{1, 2};

  v::SourceInfo info() override {
    return {.library = "Particles", .world = "Sky", .editable = false, .frames = true, .systems = false, .restorable = false};
  }
  v::Result<v::Snapshot> snapshot() override {
    writer.discard();
    const v::ComponentIndex position = writer.add_component(v::type_of<Position>());
    v::SchemaComponent resource;
    resource.role = v::Role::resource;
    const v::ComponentIndex gravity = writer.add_component(v::type_of<Gravity>(), resource);
    const void* column = &place;
    writer.begin_table({&position, 1}, 1);
    writer.add_rows({&id, 1}, {&column, 1});
    const Gravity pull{3};
    writer.begin_pool(gravity);
    writer.add_pool_rows(1, nullptr, nullptr, &pull);
    writer.add_attachment("mine", 1)[0] = std::byte{9};
    return writer.finish("sky", 5);
  }
  v::Result<v::Snapshot> snapshot_of(std::span<const Entity>) override { return snapshot(); }
  v::Census census() override {
    return {.entities = 1, .components = 1, .bytes = 8, .runs = {v::ObjectRun{&v::type_of<Position>(), &place, 1, 0}}};
  }
  // `override` holds each of the rest to its signature.
  std::optional<std::uint64_t> frame() override { return Source::frame(); }
  std::vector<v::SystemInfo> systems() override { return {}; }
  void set_system_enabled(std::string_view, bool) override {}
  void release_memory() override { writer.release_memory(); }
  v::Status restore(const v::Snapshot& from) override { return Source::restore(from); }
  bool alive(Entity entity) override { return entity == id; }
  std::optional<v::SourceComponent> find_component(std::string_view, v::Role) override {
    return v::SourceComponent{.id = 0, .type = &v::type_of<Position>()};
  }
  bool has(const v::ComponentSlot& slot) override { return slot.entity == id && slot.component == 0 && !slot.target; }
  void* get(const v::ComponentSlot&) override { return &place; }
  void changed(const v::ComponentSlot&) override {}
  v::Status add(const v::ComponentSlot& slot, void* object) override { return Source::add(slot, object); }
  v::Status remove(const v::ComponentSlot& slot) override { return Source::remove(slot); }
  v::Result<Entity> spawn() override { return Source::spawn(); }
  v::Result<Entity> clone(Entity entity) override { return Source::clone(entity); }
  v::Status destroy(Entity entity) override { return Source::destroy(entity); }
  Entities dependents(std::span<const Entity>) override { return {}; }
  Entities referrers(std::span<const Entity>) override { return {}; }
  void revive(std::span<const Entity>) override {}
  void console_attached(bool) override {}
  bool try_lock_idle() override { return false; }
  void unlock_idle() override {}
};

static void snapshots_by_hand() {
  Particles source;
  const v::Snapshot snapshot = *source.snapshot();
  CHECK(snapshot.name == "sky" && snapshot.frame == 5 && snapshot.notes.empty() && !source.spawn());
  const v::Schema& schema = *snapshot.schema;
  const v::Table& table = snapshot.tables.at(0);
  const v::SchemaComponent& component = schema.components.at(table.components.at(0));
  CHECK(component.name == "Position" && component.storage == v::Storage::table && !component.tag_number && !component.target);
  const v::TypeIndex index = component.type;
  const v::SchemaType& type = schema.types.at(index);
  CHECK(type.name == "Position" && type.kind == v::Kind::structure && type.size == 8 && type.memory_size == 8);
  CHECK(std::vector<v::SchemaEnumerator>(type.enumerators).empty() && type.element + type.count == 0 && !type.text_offset && !type.raw);
  const v::SchemaField& y = type.fields.at(1);
  CHECK(y.name == "y" && schema.types.at(y.type).name == "float" && y.min < y.max && y.unit == y.tooltip);
  CHECK(!y.color && !y.hidden && !y.read_only && v::HeapRange{.offset = 0, .count = 1}.count == 1);
  const v::Block& block = table.blocks.at(0);
  const v::Column& column = block.columns.at(0);
  float value = 0;
  std::memcpy(&value, column.records.data() + y.offset, sizeof value);
  CHECK(value == 2 && column.heap.empty() && block.rows <= v::max_block_rows);
  CHECK(block.entities[0] == source.id && block.targets.empty() && block.storage);
  const v::Pool& pool = snapshot.pools.at(0);
  const v::Attachment& attachment = snapshot.attachments.at(0);
  CHECK(schema.components.at(pool.component).name == "Gravity" && pool.blocks.at(0).rows == 1);
  CHECK(attachment.name == "mine" && attachment.bytes[0] == std::byte{9});
}

static void probes() {
  v::World world;
  world.spawn(Position{});
  v::Probe probe{world, {.address = "off", .name = "game", .world = "main", .token = "secret", .read_only = true,
                         .recorder = v::RecorderOptions{.on = true, .detail = true, .memory = 1 << 20,
                                                        .crash_file = "", .lossless = true}}};
  world.end_frame();
  CHECK(!probe.connected() && !probe.problem().empty() && !probe.holds_game() && !probe.wait_for_recording(0));
  CHECK(probe.save_recording(scratch + "/world.vrec"));
  v::log("text");
  v::log(v::LogLevel::debug, "text");

  Particles source;
  v::Probe own{source, v::ProbeOptions{.address = "off"}};
  CHECK(own.before_system("move") && !own.steps_systems() && !own.wanted());
  { const v::Scope scope{own, "move"}; }
  own.serve();
  own.end_frame();
  CHECK(!own.save_recording(scratch + "/none.vrec"));
}

int main(int count, char** words) {
  CHECK(count == 3);
  files = words[1];
  scratch = words[2];
  for (const auto part : {values, reflection, entities, queries, relations, events, types_made_at_run_time,
                          systems, saves, snapshots_by_hand, probes}) {
    part();
  }
}

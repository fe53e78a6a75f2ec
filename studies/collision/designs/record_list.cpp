#include "designs/record_list.hpp"

namespace study {
namespace record_list {

void resolve(World& world) {
  const Rules& rules = world.resource<Rules>();
  Records& records = world.resource<Records>();
  for (const Record& record : records.all) {
    if (resolve_record(world, rules, record)) records.significant.push_back(record);
  }
}

void publish(World& world) {
  Records& records = world.resource<Records>();
  for (const Record& record : records.significant) {
    world.relate<CollidedWith>(record.a, record.b);
    world.relate<CollidedWith>(record.b, record.a);
    records.normals[{record.a, record.b}] = record.touch.normal;
    records.normals[{record.b, record.a}] = -record.touch.normal;
  }
}

void clean_up(World& world) {
  world.unrelate_all<CollidedWith>();
  Records& records = world.resource<Records>();
  records.all.clear();
  records.significant.clear();
  records.normals.clear();
}

}  // namespace record_list

vitrine::ComponentId install_record_list(World& world, Schedule& schedule) {
  world.set_resource(Records{});
  schedule.add("resolve", record_list::resolve).in("collide").after("detect");
  schedule.add("publish", record_list::publish).in("collide").after("resolve");
  schedule.add("clean_up", record_list::clean_up).in("clean_up");
  return world.id<CollidedWith, vitrine::Role::relation>();
}

}  // namespace study

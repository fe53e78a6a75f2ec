#include "engine/script/installation.hpp"

#include "engine/script/references.hpp"
#include "engine/script/scalars.hpp"
#include "engine/script/script_system.hpp"

#include <algorithm>
#include <chrono>

namespace vitrine::script {

Installation::Installation(Context& context, Schedule& schedule)
    : context_(context), schedule_(schedule) {}

Installation::~Installation() { withdraw(); }

void Installation::withdraw() {
  switched_off_.clear();
  for (const SystemInfo& system : schedule_.systems()) {
    if (!system.enabled) switched_off_.insert(system.name);
  }
  for (const auto& system : systems_) {
    if (system->problem()) switched_off_.erase(system->name());
  }
  for (const std::string& name : std::exchange(scheduled_, {})) schedule_.remove(name);
  for (const auto& observer : std::exchange(observers_, {}))
    context_.world.remove_observer(observer->id);
  context_.observed.clear();
  notices_.clear();
  refused_.clear();
}

void Installation::install(std::span<const Declarations* const> files) {
  const std::vector<SystemInfo> others = schedule_.systems();
  std::vector<std::unique_ptr<ScriptSystem>> old = std::exchange(systems_, {});
  for (const Declarations* file : files) {
    for (const SystemDeclaration& declared : file->systems) {
      const std::string& name = declared.name;
      if (std::ranges::count(others, name, &SystemInfo::name) != 0 ||
          !scheduled_.insert(name).second) {
        context_.report(refused_.emplace_back(
            error_at(declared.place, join({"the game already has a system \"", name, "\""}))));
        continue;
      }
      const auto kept = std::ranges::find_if(
          old, [&](const auto& system) { return system && system->name() == name; });
      systems_.push_back(kept != old.end()
                             ? std::move(*kept)
                             : std::make_unique<ScriptSystem>(context_, schedule_, name));
      systems_.back()->install(declared);
      if (switched_off_.contains(name)) schedule_.set_enabled(name, false);
      const bool is_new = ever_scheduled_.insert(name).second;
      if (is_new && declared.phase == "startup" && context_.world.frame() != 0 && installed_) {
        context_.report({LogLevel::warning,
                         join({"the game has started already; restart it to run \"", name, "\""}),
                         declared.place.file, declared.place.line});
      }
    }
    for (const ObserverDeclaration& declared : file->observers) add_observer(declared);
  }
  installed_ = true;
  mend_order();
}

// A Schedule that cannot be ordered would end the game, so a system that it complains of gives way.
void Installation::mend_order() {
  for (Status order = schedule_.check(); !order; order = schedule_.check()) {
    const std::string& reason = order.error().message;
    const auto place = [&](const std::string& name) {
      return reason.find(join({"\"", name, "\""}));
    };
    const auto named = [&](const std::string& name) { return place(name) != std::string::npos; };
    std::vector<ScriptSystem*> suspects;
    for (const auto& system : systems_) {
      if (named(system->name())) suspects.push_back(system.get());
    }
    std::ranges::sort(suspects, {}, [&](ScriptSystem* system) { return place(system->name()); });
    if (std::ranges::any_of(suspects,
                            [&](ScriptSystem* system) { return system->unplace(reason); }))
      continue;
    // A C++ system is ordered against one that the scripts no longer have.
    const auto gone = std::ranges::find_if(ever_scheduled_, [&](const std::string& name) {
      return named(name) && !scheduled_.contains(name);
    });
    context_.report(refused_.emplace_back(error_at({}, reason)));
    if (gone == ever_scheduled_.end()) return;
    scheduled_.insert(*gone);
    schedule_.add(*gone, [] {});
  }
}

void Installation::add_observer(const ObserverDeclaration& declared) {
  ComponentId component = ComponentId::none;
  try {
    component = context_.require(declared.component);
  } catch (const Failure& failure) {
    return context_.report(refused_.emplace_back(error_at(declared.place, failure.what())));
  }
  Observer& observer = *observers_.emplace_back(std::make_unique<Observer>(Observer{&declared}));
  const auto listen = [this, &observer, component](Entity entity, void* /*value*/) {
    hear({&observer, component, entity});
  };
  World& world = context_.world;
  using Moment = ObserverDeclaration::Moment;
  observer.id = declared.moment == Moment::add   ? world.on_add(component, listen)
                : declared.moment == Moment::set ? world.on_set(component, listen)
                                                 : world.on_remove(component, listen);
  if (declared.moment != Moment::remove) context_.observed.push_back(component);
}

void Installation::hear(const Notice& notice) {
  notices_.push_back(notice);
  const auto last = context_.unfinished.find(notice.entity);
  if (last != context_.unfinished.end() && last->second != notice.component) return;
  context_.unfinished.erase(notice.entity);
  for (const auto& [observer, component, entity] : std::exchange(notices_, {}))
    notify(*observer, component, entity);
}

void Installation::notify(Observer& observer, ComponentId component, Entity entity) {
  // While its notice waited for the entity to be whole, an observer in C++ may have taken it away.
  if (observer.problem || std::as_const(context_.world).try_get(entity, component) == nullptr)
    return;
  const Guard guard{context_};
  lua_State* lua = context_.main();
  require_stack(lua, LUA_MINSTACK);
  observer.declared->function.push(lua);
  push_entity(lua, entity);
  push_reference(lua, {component, 0, context_.world.info(component).type, entity});
  std::optional<Message> problem = call_on_budget(observer);
  if (!problem) return;
  problem->text += join({" (this observer of ", observer.declared->component,
                         " is stopped until a script is saved)"});
  context_.report(observer.problem.emplace(*problem));
}

// An observer that keeps waking itself is endless in short runs, which the watchdog sees as one
// only if a script began them. Asking for the processor time costs as much as such a run, so the
// first part of a frame is only clocked, and does not count.
std::optional<Message> Installation::call_on_budget(Observer& observer) {
  const std::uint64_t frame = context_.world.frame();
  if (std::exchange(observer.frame, frame) != frame) observer.clocked = observer.seconds = 0;
  const bool counts = observer.clocked > context_.time_limit() / 10;
  const auto now = [&] {
    const std::chrono::duration<double> clock = std::chrono::steady_clock::now().time_since_epoch();
    return counts ? RunningThread::current().processor_seconds() : clock.count();
  };
  const double start = now();
  if (std::optional<Message> problem = context_.call(2, 0, observer.declared->place))
    return problem;
  (counts ? observer.seconds : observer.clocked) += now() - start;
  if (observer.seconds < context_.time_limit()) return {};
  return error_at(observer.declared->place,
                  "interrupted for running too long in one frame; does it keep waking itself?");
}

std::vector<Message> Installation::problems() const {
  std::vector<Message> all = refused_;
  for (const auto& system : systems_) {
    if (const std::optional<Message>& problem = system->problem()) all.push_back(*problem);
  }
  for (const auto& observer : observers_) {
    if (observer->problem) all.push_back(*observer->problem);
  }
  return all;
}

}  // namespace vitrine::script

// One system of a script. It outlasts reloads, so that what its filters and its event reader have
// seen is not seen again.
#pragma once

#include "engine/script/declarations.hpp"
#include "engine/script/row_program.hpp"

#include <vitrine/schedule.hpp>

#include <optional>
#include <string>
#include <vector>

namespace vitrine::script {

class ScriptSystem {
 public:
  ScriptSystem(Context& context, Schedule& schedule, std::string name)
      : context_(context), schedule_(schedule), name_(std::move(name)) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::optional<Message>& problem() const { return problem_; }

  // `declared` must last until the next call.
  void install(const SystemDeclaration& declared);
  // Stops it and drops its place in the order, which the Schedule has refused. False if it has.
  bool unplace(const std::string& reason);

 private:
  [[nodiscard]] std::vector<QueryTerm> bind();
  void run(const Time& time);
  [[nodiscard]] std::optional<Message> run_function();
  [[nodiscard]] std::optional<Message> run_rows(const DynamicQuery& query);
  [[nodiscard]] std::optional<Message> run_events();
  void stop(Message problem);

  Context& context_;
  Schedule& schedule_;
  std::string name_;
  const SystemDeclaration* declared_ = nullptr;
  bool runnable_ = false;
  bool placed_ = false;
  std::optional<Message> problem_;

  std::vector<QueryTerm> terms_;
  bool parents_first_ = false;
  std::optional<DynamicQuery> query_;
  std::vector<RowParameter> parameters_;
  RowProgram program_;
  ComponentId event_ = ComponentId::none;
  std::optional<EventReader<std::byte>> reader_;
};

}  // namespace vitrine::script

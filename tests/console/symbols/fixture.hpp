#pragma once

#include <gmock/gmock.h>
#include <vitrine/snapshot_writer.hpp>

#include <memory>
#include <string>
#include <vector>

#include "console/query/debug_fields.hpp"
#include "console/query/value_text.hpp"
#include "console/query/view.hpp"
#include "console/symbols/classes.hpp"
#include "console/symbols/programs.hpp"
#include "console/symbols/symbols.hpp"

namespace vitrine::symbols {

inline std::string library_named(const std::string& name) {
  return LIBRARY_FOLDER "/" + name + ".so";
}

inline Snapshot made_by(Snapshot snapshot, const std::vector<ProgramFile>& files) {
  const auto sink = std::make_shared<detail::ByteSink>();
  detail::encode_program_files(files, *sink);
  snapshot.attachments = {{std::string(detail::program_attachment), sink->bytes(), sink}};
  return snapshot;
}

// Of one entity, whose one component is called It.
template <class T>
Snapshot snapshot_with(const T& value) {
  SnapshotWriter writer;
  const ComponentIndex component = writer.add_component(type_of<T>(), {.name = "It"});
  const Entity entity(0, 0);
  const void* column = &value;
  writer.begin_table({&component, 1});
  writer.add_rows({&entity, 1}, {&column, 1});
  return *writer.finish();
}

inline std::string text_of(const Snapshot& snapshot) {
  const analysis::View view(snapshot);
  return analysis::value_text(view.value(0, 0), analysis::no_text_limit);
}

class WithPrograms : public testing::Test {
 protected:
  std::vector<std::string> notes_;
  Programs programs_{[this](const std::string& note) { notes_.push_back(note); }};
};

}  // namespace vitrine::symbols

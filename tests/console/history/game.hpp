// A World that a test sets up, plays and records in its own process.
#pragma once

#include <gmock/gmock.h>
#include <vitrine/vitrine.hpp>

#include <functional>
#include <string>
#include <vector>

#include "console/history/doctor.hpp"
#include "support/files.hpp"

namespace vitrine::diagnosis {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Position {
  float x, y;
};
struct Velocity {
  float dx, dy;
};
struct Health {
  int hp;
};
struct Score {
  int points;
};
struct Orc {};
struct Hero {};
struct Frozen {};

struct Game {
  World world;
  Schedule schedule;

  // Adds a system that does something once, in the frame that a recording gives this number.
  void at_frame(std::uint64_t frame, std::string name, const std::function<void()>& action) {
    const auto act = [this, frame, action] {
      if (world.frame() + 1 == frame) action();
    };
    schedule.add(std::move(name), act).in("pre_update");
  }

  // `between` runs before each frame, outside any system.
  SharedRecording record(int frames, bool detail = true,
                         const std::function<void(int)>& between = {}) {
    Probe probe{world,
                {.address = "off", .recorder = {.on = true, .detail = detail, .lossless = true}}};
    for (int frame = 1; frame <= frames; ++frame) {
      if (between) between(frame);
      schedule.run(world, 1.0 / 60);
    }
    const std::string path = folder_.file(std::to_string(++files_) + ".vrec");
    EXPECT_TRUE(probe.save_recording(path));
    return *recording::Recording::open(path);
  }

  std::vector<Finding> findings(int frames) { return examine(record(frames))->findings; }
  [[nodiscard]] std::vector<Finding> findings_now() const {
    return examine(analysis::View(world.snapshot()))->findings;
  }

 private:
  test::TempFolder folder_;
  int files_ = 0;
};

inline void move(Position& p, const Velocity& v) {
  p.x += v.dx;
  p.y += v.dy;
}

// "nan Position 5 #0 move"
inline std::string gist(const Finding& finding) {
  std::string text = std::string(name_of(finding.kind)) + ' ' + finding.subject;
  if (finding.frame) text += ' ' + std::to_string(*finding.frame);
  if (finding.entity) text += ' ' + to_string(finding.entity);
  return finding.system.empty() ? text : text + ' ' + finding.system;
}

inline void PrintTo(const Finding& finding, std::ostream* out) {
  *out << name_of(finding.severity) << ' ' << gist(finding) << ": " << finding.message << ' '
       << finding.cure;
}

inline auto is_error() { return testing::Field(&Finding::severity, Severity::error); }
inline auto is_advice() { return testing::Field(&Finding::severity, Severity::advice); }

inline auto is_finding(const std::string& expected, const std::string& words = "") {
  const auto sentences = [](const Finding& f) { return f.message + ' ' + f.cure; };
  return AllOf(testing::ResultOf(gist, expected), testing::ResultOf(sentences, HasSubstr(words)));
}

}  // namespace vitrine::diagnosis

// What the command line asks for. Each command reads the members that its flags set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace vitrine::cli {

struct ProjectFlags {
  std::string folder;
  std::string from = "3d";
  std::string language;
  std::string name;
  std::string engine;
  std::string toolchain;
  std::string input;
  std::string scene;
  std::string size;
  std::string screenshot;
  std::optional<std::uint64_t> seed;
  std::optional<double> patience;  // seconds
  bool lua = false;
  bool release = false;
  bool headless = false;
  bool no_watch = false;
};

struct Options {
  ProjectFlags project;

  std::string file;
  std::string other_file;
  std::string output;
  std::string query;
  std::string field;
  std::string value;
  std::vector<std::string> components;
  std::vector<std::string> programs;

  std::string entity;
  std::optional<std::uint64_t> frame;
  std::optional<std::uint64_t> from;
  std::vector<std::string> ignored;
  bool strict = false;
  bool values = false;
  bool within_frames = false;

  std::uint64_t frames = 0;
  bool past = false;
  bool no_detail = false;
  bool dies = false;
  bool trap = false;

  std::string listen;
  std::string game;
  std::optional<double> timeout;  // seconds

  std::string format = "table";
  std::vector<std::string> columns;
  std::string sort;
  std::optional<std::size_t> limit;
  std::size_t bins = 20;
  double tolerance = 0;
  bool descending = false;
  bool count = false;
  bool json = false;
};

}  // namespace vitrine::cli

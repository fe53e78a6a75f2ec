// The two chunks that describe a snapshot: its schema, and its outline.
#pragma once

#include <vitrine/snapshot.hpp>

#include <cstdint>
#include <vector>

#include "base/bytes.hpp"

namespace vitrine::detail {

// A snapshot without its schema, its blocks and the bytes of its attachments.
struct Outline {
  Snapshot snapshot;
  std::vector<std::uint32_t> block_counts;  // of the tables, and then of the pools
};

void encode_schema(const Schema& schema, ByteSink& out);
void encode_outline(const Snapshot& snapshot, ByteSink& out);

// These only parse: lists are within their limits, but indices and sizes are yet to be checked.
Result<Schema> decode_schema(Bytes payload);
Result<Outline> decode_outline(Bytes payload);

}  // namespace vitrine::detail

// SHA-256 (FIPS 180-4) and HMAC (RFC 2104), for proving the token. They are written out because the
// game side may need no library.
#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace vitrine::wire {

using Digest = std::array<std::byte, 32>;

[[nodiscard]] Digest sha256(std::span<const std::byte> message);
[[nodiscard]] Digest hmac_sha256(std::span<const std::byte> key,
                                 std::span<const std::byte> message);
// Takes the same time wherever they differ.
[[nodiscard]] bool same_digest(const Digest& a, const Digest& b);

}  // namespace vitrine::wire

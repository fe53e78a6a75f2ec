#include "game/wire/hmac.hpp"

#include "game/wire/hex.hpp"

#include <gtest/gtest.h>

namespace vitrine::wire {
namespace {

std::string sha_of(const std::string& text) {
  return test::hex(sha256(std::as_bytes(std::span(text))));
}

std::string hmac_of(const std::string& key, const std::string& text) {
  return test::hex(hmac_sha256(std::as_bytes(std::span(key)), std::as_bytes(std::span(text))));
}

TEST(Sha256, AgreesWithOtherImplementationsAroundTheBlockSize) {
  EXPECT_EQ(sha_of("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(sha_of(std::string{}),
            "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
  EXPECT_EQ(sha_of(std::string(55, 'a')),
            "9f4390f8d30c2dd92ec9f095b65e2b9ae9b0a925a5258e241c9f1e910f734318");
  EXPECT_EQ(sha_of(std::string(56, 'a')),
            "b35439a4ac6f0948b6d6f9e3c6af0f5f590ce20f1bde7090ef7970686ec6738a");
  EXPECT_EQ(sha_of(std::string(64, 'a')),
            "ffe054fe7ae0cb6dc65c3af9b61d5209f439851db43d0ba5997337df154668eb");
  EXPECT_EQ(sha_of(std::string(1000, 'a')),
            "41edece42d63e8d9bf515a9ba6932e1c20cbc9f5a5d134645adb5db1b9737ea3");
}

TEST(Hmac, AgreesWithOtherImplementationsForShortAndLongKeys) {
  EXPECT_EQ(hmac_of(std::string{}, "game"),
            "29d23612c9f652d2ece79571e4d00b781faf65e06660302b31682756d78ddbe9");
  EXPECT_EQ(hmac_of(std::string(4, 'k'), "game"),
            "218aa320fd7d03dbe201bfb2b32fa8f73b9b37c4380cc42994bc669fdb7f883d");
  EXPECT_EQ(hmac_of(std::string(64, 'k'), "game"),
            "115e5b32063efea2268a7422428c94201879b56087eb02582fc1d17a33738ebf");
  EXPECT_EQ(hmac_of(std::string(131, 'k'), "game"),
            "b9e69f359a33c28d71994bed1f9cba91510353daffb3666c27964b98c42029e8");
}

TEST(Hmac, DigestsDifferInAnyByte) {
  for (std::size_t i = 0; i < Digest().size(); ++i) {
    Digest other{};
    other[i] = std::byte{1};
    EXPECT_FALSE(same_digest({}, other));
    EXPECT_TRUE(same_digest(other, other));
  }
}

}  // namespace
}  // namespace vitrine::wire

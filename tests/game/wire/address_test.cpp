#include "game/wire/address.hpp"

#include "game/wire/socket.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace vitrine::wire {
namespace {

TEST(Address, WhatIsLeftOutKeepsItsDefault) {
  EXPECT_EQ(*parse_address("box:81"), (Address{"box", 81}));
  EXPECT_EQ(*parse_address("box"), (Address{"box", default_port}));
  EXPECT_EQ(*parse_address(":0"), (Address{"127.0.0.1", 0}));
  EXPECT_EQ(*parse_address("65535"), (Address{"127.0.0.1", 65535}));
  EXPECT_EQ(*parse_address("[::1]:81"), (Address{"::1", 81}));
  EXPECT_EQ(*parse_address("::1"), (Address{"::1", default_port}));
  EXPECT_EQ(to_string(Address{"::1", 81}), "[::1]:81");
}

TEST(Address, ABadOneIsRefusedByName) {
  for (const char* text : {"", "box:", "box:65536", "box:-1", "box:8x", "[::1", "[::1]81", "a b:1",
                           "99999999999999999999", "http://box"}) {
    const Result<Address> address = parse_address(text);
    ASSERT_FALSE(address) << text;
    EXPECT_THAT(address.error().message, testing::HasSubstr("'" + std::string(text) + "'"));
  }
}

TEST(Address, OnlyLoopbackCountsAsLoopback) {
  const auto loopback = [](const char* host) { return resolve({host, 1})->front().loopback(); };
  EXPECT_TRUE(loopback("127.0.0.1"));
  EXPECT_TRUE(loopback("127.8.9.1"));
  EXPECT_TRUE(loopback("::1"));
  EXPECT_TRUE(loopback("::ffff:127.0.0.1"));
  EXPECT_FALSE(loopback("0.0.0.0"));
  EXPECT_FALSE(loopback("::"));
  EXPECT_FALSE(loopback("192.0.2.127"));
}

}  // namespace
}  // namespace vitrine::wire

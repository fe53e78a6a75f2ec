#include "project/host_link/link.hpp"

#include "engine/host/workshop.hpp"

namespace vitrine::test {
namespace {

using host_link::Link;

host_link::Message next_message(Link& link) {
  return link.receive(host_link::Clock::now() + patience).value_or(host_link::Message{});
}

TEST(HostLink, CarriesMoreAndLargerMessagesThanTheConsolesLinkWould) {
  const std::unique_ptr<Link> supervisor = *Link::listen();
  const host_link::Message large(wire::max_small_payload + 1, std::byte{7});
  supervisor->send(large);
  const std::unique_ptr<Link> host = *Link::dial(supervisor->invitation());
  EXPECT_TRUE(next_message(*host) == large);

  const host_link::Message small{std::byte{1}};
  constexpr int count = 2 * wire::MessageRate::burst;
  for (int sent = 0; sent < count; ++sent) host->send(small);
  for (int heard = 0; heard < count; ++heard) ASSERT_EQ(next_message(*supervisor), small);
}

TEST(HostLink, TurnsAWrongSecretAwayAndThenTakesItsHost) {
  const std::unique_ptr<Link> supervisor = *Link::listen();
  const host_link::Message greeting{std::byte{1}};
  supervisor->send(greeting);
  std::atomic<bool> closed{false};
  const std::unique_ptr<Link> stranger =
      *Link::dial(supervisor->invitation() + "0", {.on_close = [&] { closed = true; }});
  EXPECT_TRUE(eventually([&] { return closed.load(); }));
  EXPECT_FALSE(stranger->receive());
  EXPECT_EQ(next_message(**Link::dial(supervisor->invitation())), greeting);
}

TEST(HostLink, NeedsAnInvitationOfItsOwnVersion) {
  EXPECT_THAT(Link::dial("").error().message, HasSubstr("only `vitrine run`"));
  EXPECT_THAT(Link::dial("9" + (*Link::listen())->invitation()).error().message,
              HasSubstr("different versions"));
}

}  // namespace
}  // namespace vitrine::test

// Packets over a socket: eight magic bytes each way, then frames of size, kind and payload.
// One thread uses a Channel, and no call waits.
#pragma once

#include "game/wire/message_rate.hpp"
#include "game/wire/messages.hpp"
#include "game/wire/socket.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

namespace vitrine::wire {

inline constexpr std::string_view link_magic = "VITRINE\n";

class Channel {
 public:
  explicit Channel(Socket socket);

  [[nodiscard]] Socket& socket() { return socket_; }
  // Lifts the limit on payloads from the handshake's to max_payload().
  void trust(std::uint32_t version = protocol_version) { version_ = version; }
  // That the handshake has agreed on, or 0 until it has.
  [[nodiscard]] std::uint32_t version() const { return version_; }
  // For a peer that is part of the same program: any size and any rate will do.
  void lift_limits() { unlimited_ = true; }
  // Passes over the one JSON object that a console sends to a peer that was slow to speak.
  void allow_json_greeting() { greeting_left_ = 256; }

  void send(Packet packet);
  // A SnapshotBytes message. The pieces are not copied: `storage` keeps them alive.
  void send_bulk(std::span<const ByteSpan> pieces, const std::shared_ptr<const void>& storage);
  // Hands the kernel as much as it takes.
  Status flush();
  // Running totals of bytes: what was queued at some time has left when sent() has caught up.
  [[nodiscard]] std::uint64_t queued() const { return queued_; }
  [[nodiscard]] std::uint64_t sent() const { return sent_; }
  [[nodiscard]] bool drained() const { return sent_ == queued_; }
  [[nodiscard]] std::size_t unsent_messages() const { return unsent_messages_; }
  // Tells the peer why the link ends, if it is still there. `Message` is what this end sends.
  template <class Message>
  Error refuse(Error reason) {
    if (hung_up_) return reason;
    send(pack(Message{Goodbye{reason.message.substr(0, 1000)}}));
    (void)flush();
    return reason;
  }

  // The next whole packet, if one has arrived. A SnapshotBytes packet comes with no payload, again
  // and again until receive_bulk() has taken all of it.
  Result<std::optional<Packet>> receive();
  Result<std::size_t> receive_bulk(std::span<std::byte> target);
  [[nodiscard]] std::uint64_t received() const { return received_; }
  // Whether the peer has gone, as opposed to having broken a rule.
  [[nodiscard]] bool hung_up() const { return hung_up_; }

 private:
  struct Piece {
    ByteSpan bytes;
    std::shared_ptr<const void> storage;
    bool is_header = false;
  };

  void queue(ByteSpan bytes, std::shared_ptr<const void> storage);
  void queue_header(std::uint32_t kind, std::size_t size);
  Result<std::size_t> read(std::span<std::byte> target);
  // Each is true once its part is whole.
  Result<bool> read_magic();
  Result<bool> read_header();
  Result<bool> read_payload();

  Socket socket_;
  std::uint32_t version_ = 0;
  bool unlimited_ = false;
  std::deque<Piece> outgoing_;
  std::uint64_t queued_ = 0;
  std::uint64_t sent_ = 0;
  std::size_t unsent_messages_ = 0;

  bool hung_up_ = false;
  MessageRate rate_;
  std::uint64_t received_ = 0;
  std::size_t greeting_left_ = 0;
  bool in_greeting_ = false;
  std::size_t magic_read_ = 0;
  std::array<std::uint32_t, 2> header_{};  // size, kind
  std::size_t header_read_ = 0;
  std::size_t payload_read_ = 0;
  std::vector<std::byte> payload_;
};

}  // namespace vitrine::wire

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace isograd {

/// One end of a connection between two processes. Sending and receiving fail if the other end has gone.
class Channel {
public:
    /// Takes over a socket.
    explicit Channel(int socket) : socket_(socket) {}
    Channel(Channel&& other) noexcept : socket_(std::exchange(other.socket_, -1)) {}
    Channel& operator=(Channel&&) = delete;
    ~Channel();

    /// Both ends of a new connection. Throws SystemError.
    static std::pair<Channel, Channel> open();

    /// Safe in a signal handler.
    bool send(std::string_view message) const;
    std::optional<std::string> receive() const;

    /// Gives the other process a copy of `channel`. Threads may do this at once.
    bool sendChannel(const Channel& channel) const;
    std::optional<Channel> receiveChannel() const;

    /// Whether `receive` has something to tell within this time.
    bool waitUntilReadable(double seconds) const;
    void waitUntilHungUp() const;
    /// Wakes whoever waits at either end.
    void hangUp() const;

    int socket() const { return socket_; }

private:
    int socket_;
};

} // namespace isograd

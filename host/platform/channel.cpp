#include "platform/channel.h"

#include "base/stopwatch.h"
#include "isograd/error.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <system_error>

namespace isograd {
namespace {

/// Calls `transfer` with the number of bytes done until all are.
template <typename Transfer>
bool transferAll(size_t size, Transfer transfer) {
    for (size_t done = 0; done < size;) {
        const ssize_t count = transfer(done);
        if (count > 0)
            done += count;
        else if (count == 0 || errno != EINTR)
            return false;
    }
    return true;
}

bool sendAll(int socket, const char* data, size_t size) {
    return transferAll(size, [&](size_t done) { return send(socket, data + done, size - done, MSG_NOSIGNAL); });
}

bool receiveAll(int socket, char* data, size_t size) {
    return transferAll(size, [&](size_t done) { return recv(socket, data + done, size - done, 0); });
}

/// A message of one byte, with room for a socket beside it. It points into itself.
struct Envelope {
    char byte = 0;
    iovec content = {.iov_base = &byte, .iov_len = 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> room{};
    msghdr header = {.msg_iov = &content, .msg_iovlen = 1, .msg_control = room.data(), .msg_controllen = room.size()};
};

} // namespace

Channel::~Channel() {
    if (socket_ >= 0)
        close(socket_);
}

std::pair<Channel, Channel> Channel::open() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw SystemError("cannot connect to the Slang compiler: " + std::generic_category().message(errno));
    return {Channel(ends[0]), Channel(ends[1])};
}

bool Channel::send(std::string_view message) const {
    const uint64_t size = message.size();
    return sendAll(socket_, reinterpret_cast<const char*>(&size), sizeof size) &&
           sendAll(socket_, message.data(), size);
}

std::optional<std::string> Channel::receive() const {
    uint64_t size = 0;
    if (!receiveAll(socket_, reinterpret_cast<char*>(&size), sizeof size))
        return std::nullopt;
    std::string message(size, '\0');
    if (!receiveAll(socket_, message.data(), size))
        return std::nullopt;
    return message;
}

bool Channel::sendChannel(const Channel& channel) const {
    Envelope envelope;
    cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header);
    rights->cmsg_len = CMSG_LEN(sizeof(int));
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(rights), &channel.socket_, sizeof(int));
    return transferAll(1, [&](size_t) { return sendmsg(socket_, &envelope.header, MSG_NOSIGNAL); });
}

std::optional<Channel> Channel::receiveChannel() const {
    Envelope envelope;
    if (!transferAll(1, [&](size_t) { return recvmsg(socket_, &envelope.header, 0); }))
        return std::nullopt;
    const cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header);
    if (rights == nullptr)
        return std::nullopt;
    int socket = -1;
    std::memcpy(&socket, CMSG_DATA(rights), sizeof socket);
    return Channel(socket);
}

bool Channel::waitUntilReadable(double seconds) const {
    const Stopwatch waited;
    pollfd request = {.fd = socket_, .events = POLLIN};
    do {
        if (poll(&request, 1, static_cast<int>(std::ceil(1000 * std::clamp(seconds - waited.seconds(), 0.0, 1.0)))) > 0)
            return true;
    } while (waited.seconds() < seconds);
    return false;
}

void Channel::waitUntilHungUp() const {
    pollfd request = {.fd = socket_, .events = POLLRDHUP};
    while (poll(&request, 1, -1) <= 0) {
    }
}

void Channel::hangUp() const {
    shutdown(socket_, SHUT_RDWR);
}

} // namespace isograd

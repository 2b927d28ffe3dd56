#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace isograd {

struct DeviceInfo;

/// The processes that work on one job. Rank 0 is the root. All must make the same calls in the same order.
class Communicator {
public:
    /// This process alone.
    Communicator();
    Communicator(Communicator&&) noexcept;
    ~Communicator();

    /// All the ranks, if an MPI launcher started this process and others. Only then is MPI's library loaded.
    /// Throws a SystemError if they were started together and each finds itself alone.
    static Communicator ofLauncher();

    uint32_t rank() const { return rank_; }
    uint32_t size() const { return size_; }
    bool isRoot() const { return rank_ == 0; }

    /// Up to 2 GiB. Both wait for the other side.
    void send(uint32_t rank, std::string_view bytes) const;
    std::string receive(uint32_t rank) const;

    /// Every rank's message, in their order, for every rank.
    std::vector<std::string> exchange(const std::string& mine) const;

    /// A selector by which the ranks of one machine take its devices in turn; empty for a process that is alone.
    std::string chooseDevice() const;

private:
    class Mpi;

    std::unique_ptr<Mpi> mpi_;
    uint32_t rank_ = 0;
    uint32_t size_ = 1;
};

/// A selector that cycles through the usable devices of the best kind, so that no rank gets a much slower one.
std::string deviceForTurn(const std::vector<DeviceInfo>& devices, size_t turn);

} // namespace isograd

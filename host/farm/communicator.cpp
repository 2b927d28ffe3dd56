#include "farm/communicator.h"

#include "base/text.h"
#include "gpu/device.h"
#include "isograd/error.h"
#include "platform/process.h"
#include "platform/shared_library.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <variant>

namespace isograd {
namespace {

long numberIn(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr ? std::strtol(value, nullptr, 10) : 0;
}

/// What started this process.
struct Launch {
    long processes = 1;
    /// The libraries that may suit it; none if it offers no MPI.
    std::vector<std::string> libraries;
};

Launch findLaunch() {
    // mpirun comes first: under Slurm, the step that it inherits is that of its own daemons.
    if (const long count = numberIn("OMPI_COMM_WORLD_SIZE"); count > 0)
        return {count, {"libmpi.so.40"}};
    if (const long count = numberIn("PMI_SIZE"); count > 0)
        return {count, {"libmpi.so.12", "libmpich.so.12"}};
    if (std::getenv("PMIX_RANK") != nullptr)
        return {numberIn("SLURM_STEP_NUM_TASKS"), {"libmpi.so.40", "libmpi.so.12", "libmpich.so.12"}};
    return {numberIn("SLURM_STEP_NUM_TASKS")};
}

[[noreturn]] void failAsSingleton(long processes) {
    throw SystemError(
        fmt::format("this is one of {} processes that MPI has not joined, so each would write the same "
                    "file. Start them with mpirun, or with srun --mpi=pmix for Open MPI; or give --no-mpi "
                    "if each has an output of its own",
                    processes));
}

SharedLibrary openAny(const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        // MPI's own plug-ins look its symbols up globally.
        if (const SharedLibrary library(name, SharedLibrary::Visibility::Global); library)
            return library;
    }
    throw SystemError(fmt::format("an MPI launcher started isograd, which cannot load {} ({}); put MPI's lib folder in "
                                  "LD_LIBRARY_PATH, use the launcher that suits your MPI, or give --no-mpi",
                                  join(names, " or "), SharedLibrary::lastError()));
}

} // namespace

/// The few calls that a Communicator needs. They are found at run time, so that one binary serves a cluster's own MPI,
/// and a machine with none. MPI ends the whole job itself if one of them fails.
class Communicator::Mpi {
public:
    explicit Mpi(SharedLibrary library) : library_(library) {
        if (void* world = library_.find("ompi_mpi_comm_world"))
            handles_ = Handles<void*>{world, find("ompi_mpi_byte")};
        // Drivers have threads, but only this one calls MPI.
        constexpr int kThreadFunneled = 1;
        int provided = 0;
        call("MPI_Init_thread", nullptr, nullptr, kThreadFunneled, &provided);
    }
    Mpi(const Mpi&) = delete;
    Mpi& operator=(const Mpi&) = delete;

    /// After an error the others may be waiting for this rank. Leaving without a farewell makes the launcher end them.
    ~Mpi() {
        if (std::uncaught_exceptions() == 0)
            finalize_();
    }

    uint32_t ask(const char* function) const {
        int answer = 0;
        std::visit([&](auto handles) { call(function, handles.world, &answer); }, handles_);
        return static_cast<uint32_t>(answer);
    }

    void send(int rank, const void* data, int size) const {
        std::visit([&](auto handles) { call("MPI_Send", data, size, handles.byte, rank, 0, handles.world); }, handles_);
    }

    void receive(int rank, void* data, int size) const {
        std::array<uint64_t, 16> status{}; // Larger than any MPI_Status.
        std::visit([&](auto handles) { call("MPI_Recv", data, size, handles.byte, rank, 0, handles.world, &status); },
                   handles_);
    }

private:
    /// MPI_COMM_WORLD and MPI_BYTE: addresses in Open MPI, and fixed integers in MPICH and those that share its ABI.
    template <typename Handle>
    struct Handles {
        Handle world;
        Handle byte;
    };

    void* find(const char* name) const {
        void* symbol = library_.find(name);
        if (symbol == nullptr)
            throw SystemError(fmt::format("cannot use MPI: {}", SharedLibrary::lastError()));
        return symbol;
    }

    template <typename... Arguments>
    void call(const char* function, Arguments... arguments) const {
        if (const int code = reinterpret_cast<int (*)(Arguments...)>(find(function))(arguments...); code != 0)
            throw SystemError(fmt::format("{} failed with code {}", function, code));
    }

    SharedLibrary library_;
    int (*finalize_)() = reinterpret_cast<int (*)()>(find("MPI_Finalize"));
    std::variant<Handles<int>, Handles<void*>> handles_ = Handles<int>{0x44000000, 0x4c00010d};
};

Communicator::Communicator() = default;
Communicator::Communicator(Communicator&&) noexcept = default;
Communicator::~Communicator() = default;

Communicator Communicator::ofLauncher() {
    Communicator ranks;
    const Launch launch = findLaunch();
    if (launch.processes <= 1)
        return ranks;
    if (launch.libraries.empty()) {
        // The first task goes on, since in a shell from `srun --pty` it is the only one that runs.
        if (numberIn("SLURM_PROCID") > 0)
            failAsSingleton(launch.processes);
        return ranks;
    }
    ranks.mpi_ = std::make_unique<Mpi>(openAny(launch.libraries));
    ranks.rank_ = ranks.mpi_->ask("MPI_Comm_rank");
    ranks.size_ = ranks.mpi_->ask("MPI_Comm_size");
    if (ranks.size_ == 1)
        failAsSingleton(launch.processes);
    return ranks;
}

void Communicator::send(uint32_t rank, std::string_view bytes) const {
    const auto size = static_cast<int>(bytes.size());
    mpi_->send(static_cast<int>(rank), &size, sizeof size);
    mpi_->send(static_cast<int>(rank), bytes.data(), size);
}

std::string Communicator::receive(uint32_t rank) const {
    int size = 0;
    mpi_->receive(static_cast<int>(rank), &size, sizeof size);
    std::string bytes(static_cast<size_t>(size), '\0');
    mpi_->receive(static_cast<int>(rank), bytes.data(), size);
    return bytes;
}

std::vector<std::string> Communicator::exchange(const std::string& mine) const {
    std::vector<std::string> all(size_, mine);
    if (!isRoot()) {
        send(0, mine);
        std::ranges::generate(all, [&] { return receive(0); });
        return all;
    }
    for (uint32_t other = 1; other < size_; ++other)
        all[other] = receive(other);
    for (uint32_t other = 1; other < size_; ++other) {
        for (const std::string& message : all)
            send(other, message);
    }
    return all;
}

std::string Communicator::chooseDevice() const {
    if (size_ == 1)
        return {};
    const std::vector<std::string> hosts = exchange(hostName());
    const auto turn = std::count(hosts.begin(), hosts.begin() + rank_, hosts[rank_]);
    return deviceForTurn(listDevices(), static_cast<size_t>(turn));
}

std::string deviceForTurn(const std::vector<DeviceInfo>& devices, size_t turn) {
    const DeviceInfo& best = chooseDevice(devices, "");
    std::vector<int> peers;
    for (const DeviceInfo& device : devices) {
        if (device.whyUnusable.empty() && !device.isWithheld && device.kind == best.kind)
            peers.push_back(device.index);
    }
    return std::to_string(peers[turn % peers.size()]);
}

} // namespace isograd

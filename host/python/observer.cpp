#include "python/bindings.h"

#include <future>
#include <mutex>
#include <utility>

namespace isograd::python {
namespace {

constexpr std::chrono::milliseconds kPollInterval(50);

/// What the work has said since the observer was last told.
class Mailbox {
public:
    Monitor monitor(std::stop_token stop) {
        return {[this](const Progress& progress) {
                    const std::scoped_lock lock(mutex_);
                    progress_ = progress;
                },
                [this](const Message& message) {
                    const std::scoped_lock lock(mutex_);
                    messages_.push_back(message);
                },
                std::move(stop)};
    }

    void deliverTo(nb::handle observer) {
        std::unique_lock lock(mutex_);
        const std::optional<Progress> progress = std::exchange(progress_, std::nullopt);
        const std::vector<Message> messages = std::exchange(messages_, {});
        lock.unlock();
        if (progress)
            observer.attr("progress")(decoded(progress->task), progress->fraction, progress->detail);
        for (const Message& message : messages)
            observer.attr("message")(message.level, decoded(message.text));
    }

private:
    std::mutex mutex_;
    std::optional<Progress> progress_;
    std::vector<Message> messages_;
};

} // namespace

nb::str decoded(const std::string& text) {
    return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

void runObserved(nb::handle observer, const std::function<void(const Monitor&)>& work) {
    Mailbox mailbox;
    std::stop_source stop;
    std::future<void> end = std::async(std::launch::async, work, mailbox.monitor(stop.get_token()));
    const auto hasEnded = [&] {
        const nb::gil_scoped_release release;
        return end.wait_for(kPollInterval) == std::future_status::ready;
    };
    try {
        for (bool isDone = false; !isDone;) {
            isDone = hasEnded();
            if (PyErr_CheckSignals() != 0)
                throw nb::python_error();
            mailbox.deliverTo(observer);
        }
    } catch (...) {
        stop.request_stop();
        const nb::gil_scoped_release release;
        end.wait();
        throw;
    }
    end.get();
}

} // namespace isograd::python

#pragma once

#include <functional>
#include <stop_token>
#include <string>

namespace isograd {

/// How far long work has come.
struct Progress {
    /// Such as "Fitting". One call may do several tasks in turn.
    std::string task;
    /// Of this task, from 0 to 1.
    double fraction = 0;
    /// Such as "12 of 64 samples". It may be empty.
    std::string detail = {};
};

/// A sentence for the user.
struct Message {
    enum class Level { Info, Note, Warning };

    Level level = Level::Info;
    std::string text;
};

/// Watches a long call, and can cancel it. Every member is optional. The callbacks run on the calling thread.
///
///     std::stop_source stop;   // Another thread, or a callback, may call stop.request_stop().
///     scene.render({}, {.onProgress = [](const isograd::Progress& p) { std::cerr << p.fraction << '\n'; },
///                       .stop = stop.get_token()});
///
/// A render or a fit that is stopped returns what it has so far. All other work, and compiling, throws `Cancelled`.
struct Monitor {
    std::function<void(const Progress&)> onProgress = {};
    std::function<void(const Message&)> onMessage = {};
    std::stop_token stop = {};

    void report(const Progress& progress) const {
        if (onProgress)
            onProgress(progress);
    }

    void say(Message::Level level, std::string text) const {
        if (onMessage)
            onMessage({level, std::move(text)});
    }
};

} // namespace isograd

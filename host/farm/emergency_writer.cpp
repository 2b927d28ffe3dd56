#include "farm/emergency_writer.h"

namespace isograd {

EmergencyWriter::EmergencyWriter(std::filesystem::path file, std::function<bool()> isWanted)
    : file_(std::move(file)), isWanted_(std::move(isWanted)), old_(RenderMetadata::read(file_)),
      thread_([this](const std::stop_token& stop) { watch(stop); }) {}

void EmergencyWriter::hold(const PartialRender& latest) {
    const std::scoped_lock lock(mutex_);
    held_ = latest;
}

void EmergencyWriter::watch(const std::stop_token& stop) {
    while (!isWanted_() && !stop.stop_requested())
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    if (!isWanted_())
        return;
    const std::scoped_lock lock(mutex_);
    try {
        if (held_ && !(old_ && old_->outdoes(held_->stamp(file_))))
            writePartialRender(file_, *held_);
    } catch (const std::exception&) {
        return; // If the process lives on, it tries again and reports the failure.
    }
}

} // namespace isograd

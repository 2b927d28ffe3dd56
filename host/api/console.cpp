#include "isograd/console.h"

#include "base/text.h"
#include "gpu/device.h"
#include "platform/process.h"
#include "platform/signals.h"
#include "platform/terminal.h"

namespace isograd {

void prepareProcess() {
    setEnvironmentDefault("NODEVICE_SELECT", "1");
    ignoreFileSizeSignal();
}

InterruptGuard::InterruptGuard() : token_(catchInterrupts()) {}

InterruptGuard::~InterruptGuard() {
    releaseInterrupts();
}

std::size_t terminalColumns() {
    return errorTerminalColumns();
}

std::optional<std::string> suggestName(std::string_view name, const std::vector<std::string>& candidates) {
    return nearestName(name, candidates);
}

std::vector<std::string> validationMessages() {
    return takeValidationMessages();
}

} // namespace isograd

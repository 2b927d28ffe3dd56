#include "platform/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

namespace isograd {

std::size_t errorTerminalColumns() {
    if (isatty(STDERR_FILENO) == 0)
        return 0;
    winsize size = {};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

} // namespace isograd

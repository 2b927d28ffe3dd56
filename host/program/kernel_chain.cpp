#include "program/kernel_chain.h"

namespace isograd {

double KernelChain::run(Device& device, std::span<const Kernel> passes, glm::uvec2 size) {
    const double pixels = static_cast<double>(size.x) * size.y;
    double seconds = 0;
    if (pixels <= pixelsInSubmit_.amount()) {
        seconds = device.submit([&](Commands& commands) {
            for (const Kernel& pass : passes)
                pass.dispatch(commands, size.x, size.y);
        });
    } else {
        for (const Kernel& pass : passes)
            seconds += pass.run(size.x, size.y);
    }
    pixelsInSubmit_.record(pixels, seconds);
    return seconds;
}

} // namespace isograd

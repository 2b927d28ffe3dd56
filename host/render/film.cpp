#include "render/film.h"

#include "program/program.h"

namespace isograd {

View View::of(const Program& program) {
    const Scene& scene = program.scene();
    return {{scene.render.width, scene.render.height}, scene.camera.quad, scene.render.seed};
}

Band Band::startingAt(const View& view, uint32_t top, size_t pixels) {
    // Bindings start at multiples of 256 bytes, and the smallest pixel has 4.
    constexpr size_t kRowStep = 64;
    const size_t rows = std::max(std::min(pixels, kMaxBandPixels) / view.size.x / kRowStep, size_t{1}) * kRowStep;
    return {view, top, static_cast<uint32_t>(std::min<size_t>(rows, view.size.y - top))};
}

BufferRange Band::of(const Buffer& buffer, size_t bytesPerPixel) const {
    return buffer.range(size_t{top} * view.size.x * bytesPerPixel, pixels() * bytesPerPixel);
}

} // namespace isograd

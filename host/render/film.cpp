#include "render/film.h"

#include "program/program.h"

namespace isograd {

View View::of(const Program& program) {
    const Scene& scene = program.scene();
    return {{scene.render.width, scene.render.height}, scene.camera.quad, scene.render.seed};
}

Band Band::startingAt(const View& view, uint32_t top, size_t pixels, const DeviceInfo& device) {
    // The smallest pixel has 4 bytes. Fewer than 16 rows would leave many threads of a group idle.
    const size_t step = std::max(device.storageBufferAlignment / 4, 16U);
    const size_t rows = std::max(std::min(pixels, kMaxBandPixels) / view.size.x / step, size_t{1}) * step;
    return {view, top, static_cast<uint32_t>(std::min<size_t>(rows, view.size.y - top))};
}

BufferRange Band::of(const Buffer& buffer, size_t bytesPerPixel) const {
    return buffer.range(size_t{top} * view.size.x * bytesPerPixel, pixels() * bytesPerPixel);
}

void Film::reset(Device& device, size_t pixels, bool hasAlpha) {
    if (!picture || picture.size() != pixels * sizeof(glm::vec4))
        picture = Buffer(device, pixels * sizeof(glm::vec4), "the picture");
    if (!hasAlpha) {
        emptySamples = {};
        return;
    }
    if (!emptySamples || emptySamples.size() != pixels * sizeof(uint32_t))
        emptySamples = Buffer(device, pixels * sizeof(uint32_t), "the picture's alpha");
    emptySamples.fill();
}

void Film::bind(Kernel& kernel, const Band& band) const {
    // A kernel that counts no empty samples still declares the buffer.
    kernel.bind("picture", band.of(picture, sizeof(glm::vec4)))
        .bind("emptySamples", band.of(emptySamples ? emptySamples : picture, sizeof(uint32_t)));
}

std::vector<float> Film::downloadAlpha() const {
    if (!emptySamples)
        return {};
    const std::vector<uint32_t> empty = emptySamples.download<uint32_t>();
    std::vector<float> alpha(empty.size());
    std::ranges::transform(empty, picture.download<glm::vec4>(), alpha.begin(), [](uint32_t count, glm::vec4 pixel) {
        return std::max(1 - static_cast<float>(count) / std::max(pixel.w, 1.0F), 0.0F);
    });
    return alpha;
}

} // namespace isograd

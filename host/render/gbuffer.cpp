#include "render/gbuffer.h"

#include "image/color.h"

#include <glm/trigonometric.hpp>

namespace isograd {

GBuffer::GBuffer(const Program& program)
    : device_(program.context().device()), kernel_(program.kernel("kernels.gbuffer")) {}

double GBuffer::render(const View& view) {
    checkImageSize(view.size.x, view.size.y);
    if (view.size != size_) {
        normalAndDepth_ = Buffer(device_, view.pixels() * sizeof(glm::vec4), "the normals");
        albedoAndObject_ = Buffer(device_, view.pixels() * sizeof(glm::vec4), "the albedo");
        marchSteps_ = Buffer(device_, view.pixels() * sizeof(uint32_t), "the march's steps");
        size_ = view.size;
    }
    double seconds = 0;
    for (Band band; band.end() < size_.y;) {
        band = Band::startingAt(view, band.end(), kMaxBandPixels, device_.info());
        kernel_.set("band", band)
            .bind("normalAndDepth", band.of(normalAndDepth_, sizeof(glm::vec4)))
            .bind("albedoAndObject", band.of(albedoAndObject_, sizeof(glm::vec4)))
            .bind("marchSteps", band.of(marchSteps_, sizeof(uint32_t)));
        seconds += kernel_.run(size_.x, band.rows);
    }
    return seconds;
}

Image GBuffer::download(Aov aov) const {
    Image image(static_cast<int>(size_.x), static_cast<int>(size_.y));
    const Buffer& source = aov == Aov::Normal || aov == Aov::Depth ? normalAndDepth_ : albedoAndObject_;
    source.downloadBytes(std::as_writable_bytes(image.pixels()));
    const bool isScalar = aov == Aov::Depth || aov == Aov::Object;
    for (glm::vec4& pixel : image.pixels())
        pixel = {isScalar ? glm::vec3(pixel.w) : glm::vec3(pixel), 1};
    return image;
}

Image aovCodes(Image values, Aov aov) {
    float greatest = 1e-30F;
    for (const glm::vec4& pixel : values.pixels())
        greatest = std::max(greatest, pixel.x);
    const auto code = [&](glm::vec3 value) -> glm::vec3 {
        switch (aov) {
        case Aov::Normal:
            return 0.5F * value + 0.5F;
        case Aov::Depth:
            return value / greatest;
        case Aov::Albedo:
            return {linearToSrgb(value.r), linearToSrgb(value.g), linearToSrgb(value.b)};
        case Aov::Object:
            break;
        }
        // Hues a golden angle apart keep neighbours in the file distinct.
        return value.x == 0 ? value : 0.6F + 0.35F * glm::cos(2.39996F * value + glm::vec3(0, 2.094F, 4.189F));
    };
    for (glm::vec4& pixel : values.pixels())
        pixel = {code(pixel), 1};
    return values;
}

} // namespace isograd

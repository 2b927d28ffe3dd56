#include "api/boundary.h"
#include "image/image_file.h"
#include "image/signed_scale.h"
#include "image/strips.h"
#include "platform/files.h"
#include "render/gbuffer.h"

namespace isograd {
namespace {

/// Linear colours from 0 to 1, or for an AOV the codes themselves.
Image displayColors(Image image, const DisplayOptions& display) {
    const float range = display.derivativeBy ? signedRangeFor(image) : 0;
    if (display.derivativeBy)
        image = signedColors(image, range);
    else
        image = display.aov ? aovCodes(std::move(image), *display.aov)
                            : toneMapped(unpremultiplied(std::move(image)), display.tone);
    if (!display.labels.empty())
        labelStrips(image, display.labels);
    return display.derivativeBy ? withSignedLegend(image, range, "d pixel / d " + *display.derivativeBy) : image;
}

ImageWriteOptions encodingFor(const Pixels& pixels, const DisplayOptions& display) {
    return {.transfer = display.aov && !display.derivativeBy ? Transfer::Linear : Transfer::Srgb,
            .alpha = !pixels.alpha.empty()};
}

} // namespace

Pixels Pixels::filled(int width, int height, float value) {
    return guarded([&] { return toPixels(Image(width, height, glm::vec4(value))); });
}

Pixels readPixels(const std::filesystem::path& file) {
    return guarded([&] { return toPixels(readImage(file).image); });
}

void writePixels(const std::filesystem::path& file, const Pixels& pixels, const DisplayOptions& display) {
    guarded([&] {
        if (isDisplayFormat(imageFormatFor(file)))
            writeImage(file, displayColors(toImage(pixels), display), encodingFor(pixels, display));
        else
            writeImage(file, toImage(pixels), {.alpha = !pixels.alpha.empty()});
    });
}

std::string encodePng(const Pixels& pixels, const DisplayOptions& display) {
    return guarded([&] {
        return encodeImage(displayColors(toImage(pixels), display), ImageFormat::Png, encodingFor(pixels, display));
    });
}

void requirePictureFile(const std::filesystem::path& file, int width, int height) {
    guarded([&] {
        checkImageSize(width, height);
        imageFormatFor(file);
        requireWritable(file);
    });
}

} // namespace isograd

#include "image/stored_image.h"

#include "image/color.h"
#include "isograd/error.h"

#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <lcms2.h>
#include <libexif/exif-data.h>

#include <array>
#include <cmath>
#include <memory>

namespace isograd {
namespace {

using Model = StoredImage::Model;
using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

/// Files round these numbers, and a conversion would only add that rounding to the pixels.
bool isRec709(const Primaries& given) {
    const Primaries ours;
    return glm::distance(given.red, ours.red) + glm::distance(given.green, ours.green) +
               glm::distance(given.blue, ours.blue) + glm::distance(given.white, ours.white) <
           1e-3;
}

Profile linearProfile(const Primaries& primaries) {
    const auto xyY = [](glm::dvec2 point) { return cmsCIExyY{point.x, point.y, 1}; };
    const cmsCIExyY white = xyY(primaries.white);
    const cmsCIExyYTRIPLE corners = {xyY(primaries.red), xyY(primaries.green), xyY(primaries.blue)};
    const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> line(cmsBuildGamma(nullptr, 1), cmsFreeToneCurve);
    const std::array curves = {line.get(), line.get(), line.get()};
    return {cmsCreateRGBProfile(&white, &corners, curves.data()), cmsCloseProfile};
}

/// White stays white, and a colour beyond Rec. 709 gets a negative channel. The fourth channel is left as it is.
void convert(Image& image, const Profile& source, cmsUInt32Number format) {
    const std::unique_ptr<void, decltype(&cmsDeleteTransform)> transform(
        source ? cmsCreateTransform(source.get(), format, linearProfile({}).get(), TYPE_RGBA_FLT,
                                    INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE)
               : nullptr,
        cmsDeleteTransform);
    if (!transform)
        throw InputError("its colour profile is damaged, or does not suit its channels; save it again as sRGB");
    cmsDoTransform(transform.get(), image.pixels().data(), image.pixels().data(),
                   static_cast<cmsUInt32Number>(image.pixels().size()));
}

void applyProfile(Image& image, Model model, const std::string& bytes) {
    const Profile profile(cmsOpenProfileFromMem(bytes.data(), static_cast<cmsUInt32Number>(bytes.size())),
                          cmsCloseProfile);
    if (model == Model::Cmyk) {
        for (glm::vec4& pixel : image.pixels())
            pixel *= 100; // Little CMS takes ink in percent.
        convert(image, profile, TYPE_CMYK_FLT);
        for (glm::vec4& pixel : image.pixels())
            pixel.a = 1;
        return;
    }
    const bool isGrey = model == Model::Grey && profile && cmsGetColorSpace(profile.get()) == cmsSigGrayData;
    convert(image, profile, isGrey ? TYPE_GRAY_FLT | EXTRA_SH(3) : TYPE_RGBA_FLT);
}

void linearize(ImageFile& file, std::optional<double> gamma) {
    if (!file.integerCoded)
        return;
    // Codes have at most 16 bits, so a table serves.
    constexpr float kLargestCode = 65535;
    std::vector<float> values(std::size_t{1} << 16);
    for (std::size_t code = 0; code < values.size(); ++code) {
        const float value = static_cast<float>(code) / kLargestCode;
        values[code] = gamma ? static_cast<float>(std::pow(value, *gamma)) : srgbToLinear(value);
    }
    for (glm::vec4& pixel : file.image.pixels())
        for (int c = 0; c < 3; ++c)
            pixel[c] = values[static_cast<std::size_t>(std::lrint(pixel[c] * kLargestCode))];
}

Image turnedUpright(const Image& stored, int orientation) {
    const bool transposed = orientation >= 5;
    const bool mirrorX = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    const bool mirrorY = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    Image upright(transposed ? stored.height() : stored.width(), transposed ? stored.width() : stored.height());
    for (int y = 0; y < stored.height(); ++y)
        for (int x = 0; x < stored.width(); ++x)
            (transposed ? upright.at(y, x) : upright.at(x, y)) =
                stored.at(mirrorX ? stored.width() - 1 - x : x, mirrorY ? stored.height() - 1 - y : y);
    return upright;
}

} // namespace

ImageFile asShown(StoredImage stored, Transfer transfer) {
    ImageFile& file = stored.file;
    const ColorSpace& space = stored.space;
    if (transfer == Transfer::Srgb && !space.profile.empty()) {
        applyProfile(file.image, stored.model, space.profile);
    } else {
        if (stored.model == Model::Cmyk)
            for (glm::vec4& pixel : file.image.pixels())
                pixel = {(1.0F - glm::vec3(pixel)) * (1 - pixel.a), 1};
        if (transfer == Transfer::Srgb)
            linearize(file, space.gamma);
        if (transfer == Transfer::Srgb && !isRec709(space.primaries))
            convert(file.image, linearProfile(space.primaries), TYPE_RGBA_FLT);
    }
    if (stored.orientation >= 2 && stored.orientation <= 8)
        file.image = turnedUpright(file.image, stored.orientation);
    return std::move(file);
}

int exifOrientation(std::string_view exif) {
    // JPEG has this signature, and libexif wants it. PNG and WebP mostly leave it out.
    const std::string signature("Exif\0\0", 6);
    const std::string block = (exif.starts_with(signature) ? "" : signature) + std::string(exif);
    const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
        exif_data_new_from_data(reinterpret_cast<const unsigned char*>(block.data()),
                                static_cast<unsigned>(block.size())),
        exif_data_unref);
    const ExifEntry* entry = data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    return entry != nullptr && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2
               ? exif_get_short(entry->data, exif_data_get_byte_order(data.get()))
               : 1;
}

} // namespace isograd

#include "farm/partial_render.h"

#include "farm/render_metadata.h"
#include "isograd/error.h"

#include <fmt/format.h>
#include <glm/vec3.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>

namespace isograd {
namespace {

constexpr const char* kVersion = "1";
constexpr const char* kVersionKey = "isograd.version";
constexpr const char* kDroppedKey = "isograd.dropped";
constexpr const char* kExposureKey = "isograd.exposure";
constexpr const char* kToneKey = "isograd.tone";

/// Reads the attributes of one file.
class AttributeReader {
public:
    AttributeReader(const std::filesystem::path& file, const ImageMetadata& attributes)
        : file_(file.string()), attributes_(attributes) {}

    void checkVersion() const {
        if (!attributes_.contains(kVersionKey))
            throw InputError(fmt::format("{}: does not say which samples it holds. Render each part to an EXR with "
                                         "--samples-from, and do not save it again with another program",
                                         file_));
        if (text(kVersionKey) != kVersion)
            throw InputError(fmt::format("{}: is a partial render of version {}, and this isograd reads version {}; "
                                         "use a later release",
                                         file_, text(kVersionKey), kVersion));
    }

    const std::string& text(const char* key) const {
        require(attributes_.contains(key), key);
        return attributes_.at(key);
    }

    SampleSet samples() const {
        const std::optional<SampleSet> set = SampleSet::parse(text(kSamplesKey));
        require(set && !set->empty(), kSamplesKey);
        return *set;
    }

    ToneMapping tone() const {
        ToneMapping mapping;
        const std::string_view exposure = text(kExposureKey);
        const auto [end, error] = std::from_chars(exposure.begin(), exposure.end(), mapping.exposure);
        require(error == std::errc() && end == exposure.end() && std::isfinite(mapping.exposure), kExposureKey);
        const auto* name = std::ranges::find(kToneNames, text(kToneKey));
        require(name != kToneNames.end(), kToneKey);
        mapping.curve = static_cast<ToneCurve>(name - kToneNames.begin());
        return mapping;
    }

    void countSamples(std::span<glm::vec4> pixels, uint32_t samples) const {
        for (glm::vec4& pixel : pixels)
            pixel.a = static_cast<float>(samples);
        if (!attributes_.contains(kDroppedKey))
            return;
        std::istringstream stream(text(kDroppedKey));
        stream.imbue(std::locale::classic());
        while (!stream.eof()) {
            size_t index = 0;
            char mark = 0;
            uint32_t dropped = 0;
            stream >> index >> mark >> dropped;
            require(!stream.fail() && mark == ':' && index < pixels.size() && dropped <= samples, kDroppedKey);
            pixels[index].a = static_cast<float>(samples - dropped);
        }
    }

private:
    void require(bool isSound, const char* key) const {
        if (!isSound)
            throw InputError(fmt::format("{}: the attribute {} is missing or damaged", file_, key));
    }

    std::string file_;
    const ImageMetadata& attributes_;
};

} // namespace

void PartialRender::add(const SampleSet& more, Image theirPixels, std::vector<float> theirAlpha) {
    if (samples.empty()) {
        pixels = std::move(theirPixels);
        alpha = std::move(theirAlpha);
    } else {
        for (size_t i = 0; i < pixels.pixels().size(); ++i) {
            const glm::dvec4 ours = pixels.pixels()[i];
            const glm::dvec4 theirs = theirPixels.pixels()[i];
            const double count = ours.a + theirs.a;
            pixels.pixels()[i] = {glm::dvec3(ours * ours.a + theirs * theirs.a) / std::max(count, 1.0), count};
            if (!alpha.empty())
                alpha[i] = static_cast<float>((alpha[i] * ours.a + theirAlpha.at(i) * theirs.a) / std::max(count, 1.0));
        }
    }
    samples = samples.with(more);
}

ImageMetadata PartialRender::attributes() const {
    ImageMetadata result{{kVersionKey, kVersion},
                         {kSceneKey, sceneHash},
                         {kSamplesKey, samples.text()},
                         {kExposureKey, fmt::format("{}", tone.exposure)},
                         {kToneKey, kToneNames.at(static_cast<size_t>(tone.curve))}};
    const uint32_t count = samples.count();
    // Beyond 2^24 a float no longer counts single samples.
    const double rounding = count / 0x1p23;
    std::string dropped;
    for (size_t i = 0; i < pixels.pixels().size(); ++i) {
        if (const double missing = count - double{pixels.pixels()[i].a}; missing > rounding)
            dropped += fmt::format("{}{}:{}", dropped.empty() ? "" : " ", i, static_cast<uint32_t>(missing));
    }
    if (!dropped.empty())
        result[kDroppedKey] = std::move(dropped);
    return result;
}

RenderMetadata PartialRender::stamp(const std::filesystem::path& file) const {
    return {sceneHash, isDisplayFormat(imageFormatFor(file)) ? lookOf(tone) : "", samples};
}

PartialRender readPartialRender(const std::filesystem::path& file) {
    ImageFile read = readImage(file);
    const AttributeReader attributes(file, read.metadata);
    attributes.checkVersion();
    PartialRender part{attributes.text(kSceneKey), attributes.samples(), attributes.tone(), std::move(read.image)};
    if (read.hasAlpha)
        std::ranges::transform(part.pixels.pixels(), std::back_inserter(part.alpha),
                               [](glm::vec4 pixel) { return pixel.a; });
    attributes.countSamples(part.pixels.pixels(), part.samples.count());
    return part;
}

void writePartialRender(const std::filesystem::path& file, const PartialRender& part) {
    const bool hasAlpha = !part.alpha.empty();
    const Image image = withAlpha(part.pixels, part.alpha);
    if (isDisplayFormat(imageFormatFor(file)))
        writeImage(file, toneMapped(hasAlpha ? unpremultiplied(image) : image, part.tone),
                   {.alpha = hasAlpha, .metadata = part.stamp(file).attributes()});
    else
        writeImage(file, image, {.alpha = hasAlpha, .metadata = part.attributes()});
}

PartialRender mergePartialRenders(const std::vector<std::filesystem::path>& files) {
    PartialRender whole = readPartialRender(files.at(0));
    std::vector<SampleSet> earlier{whole.samples};
    for (size_t i = 1; i < files.size(); ++i) {
        PartialRender part = readPartialRender(files[i]);
        if (part.sceneHash != whole.sceneHash || part.pixels.width() != whole.pixels.width() ||
            part.pixels.height() != whole.pixels.height() || part.alpha.size() != whole.alpha.size())
            throw InputError(fmt::format("{} and {} are of different scenes. Parts need the same values, modules, "
                                         "images, size, seed and time",
                                         files[0].string(), files[i].string()));
        for (size_t j = 0; j < i; ++j) {
            if (const SampleSet both = earlier[j].sharedWith(part.samples); !both.empty())
                throw InputError(fmt::format("{} and {} overlap: both hold samples {}", files[j].string(),
                                             files[i].string(), both.text()));
        }
        earlier.push_back(part.samples);
        whole.add(part.samples, std::move(part.pixels), std::move(part.alpha));
    }
    return whole;
}

} // namespace isograd

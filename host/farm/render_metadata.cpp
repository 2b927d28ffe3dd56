#include "farm/render_metadata.h"

#include "base/hash.h"
#include "base/text.h"
#include "farm/scene_hash.h"
#include "isograd/error.h"

#include <fmt/format.h>

namespace isograd {
namespace {

// The first two are those of a partial render.
constexpr const char* kLookKey = "isograd.look";

std::string hashShot(const FrameRenderer& renderer) {
    if (renderer.whyNotSplittable().empty())
        return hashScene(renderer.scene());
    const std::optional<Aov> aov = renderer.options().aov;
    std::string text = fmt::format("aov {}\n", aov ? static_cast<int>(*aov) : -1);
    for (size_t strip = 0; strip < renderer.stripCount(); ++strip) {
        const Scene& scene = renderer.scene(strip);
        text += fmt::format("{} {}\n", hashScene(scene), static_cast<int>(scene.render.integrator));
    }
    return hashHex(text);
}

} // namespace

RenderMetadata RenderMetadata::of(const FrameRenderer& renderer, const std::filesystem::path& file, SampleSet samples) {
    std::vector<std::string> steps;
    if (const auto method = renderer.options().denoise)
        steps.emplace_back(*method == DenoiseMethod::Oidn ? "denoise=oidn" : "denoise=builtin");
    if (isDisplayFormat(imageFormatFor(file))) {
        for (size_t strip = 0; strip < renderer.stripCount(); ++strip)
            steps.push_back(lookOf(renderer.scene(strip).render.toneMapping()));
        if (!renderer.labels().empty())
            steps.push_back("labels=" + hashHex(join(renderer.labels(), "\n")));
    }
    return {hashShot(renderer), join(steps, " "), std::move(samples)};
}

std::optional<RenderMetadata> RenderMetadata::read(const std::filesystem::path& file) {
    try {
        ImageMetadata attributes = readImage(file, Transfer::Linear).metadata;
        const std::optional<SampleSet> samples = SampleSet::parse(attributes[kSamplesKey]);
        if (!samples || attributes[kSceneKey].empty())
            return std::nullopt;
        return RenderMetadata{attributes[kSceneKey], attributes[kLookKey], *samples};
    } catch (const InputError&) {
        return std::nullopt;
    }
}

ImageMetadata RenderMetadata::attributes() const {
    ImageMetadata result{{kSceneKey, scene}, {kSamplesKey, samples.text()}};
    if (!look.empty())
        result[kLookKey] = look;
    return result;
}

std::string lookOf(const ToneMapping& tone) {
    return fmt::format("exposure={} tone={}", tone.exposure, kToneNames.at(static_cast<size_t>(tone.curve)));
}

void requireNotOutdone(const RenderMetadata& replacement, const std::optional<RenderMetadata>& old,
                       const std::filesystem::path& file) {
    if (old && old->outdoes(replacement))
        throw InputError(
            fmt::format("{}: has {} samples of this scene, which {} would replace; choose another name, or "
                        "delete it first",
                        file.string(), old->samples.count(), replacement.samples.count()));
}

} // namespace isograd

#pragma once

#include "farm/sample_set.h"
#include "render/frame_renderer.h"

namespace isograd {

// Attributes that whole pictures and partial renders share.
constexpr const char* kSceneKey = "isograd.scene";
constexpr const char* kSamplesKey = "isograd.samples";

/// What a rendered file of any format says of itself, so that a later run can tell whether it may replace it.
struct RenderMetadata {
    /// Equal for renders that differ only in their samples and their look. For a plain path-traced one it is hashScene.
    std::string scene;
    /// What was done to the samples: denoising, and for an 8-bit file the tone mapping and the labels.
    std::string look;
    SampleSet samples;

    /// That of a frame as it stands, for a file of this name.
    static RenderMetadata of(const FrameRenderer& renderer, const std::filesystem::path& file, SampleSet samples);
    /// Nothing if the file is missing, damaged, or not a render.
    static std::optional<RenderMetadata> read(const std::filesystem::path& file);

    ImageMetadata attributes() const;

    /// It is of the same scene, and has more samples.
    bool outdoes(const RenderMetadata& other) const {
        return scene == other.scene && samples.count() > other.samples.count();
    }
    /// It is the same picture, with all those samples and maybe more.
    bool covers(const RenderMetadata& other) const {
        return scene == other.scene && look == other.look && other.samples.without(samples).empty();
    }
};

/// The look of an 8-bit file that has had only this done to it.
std::string lookOf(const ToneMapping& tone);

/// Throws an InputError if `old`, which is that of `file`, outdoes what is to replace it.
void requireNotOutdone(const RenderMetadata& replacement, const std::optional<RenderMetadata>& old,
                       const std::filesystem::path& file);

} // namespace isograd

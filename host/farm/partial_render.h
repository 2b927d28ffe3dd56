#pragma once

#include "farm/render_metadata.h"
#include "image/color.h"
#include "image/image_file.h"

namespace isograd {

/// Some samples of a path-traced picture. Its file is an EXR whose attributes docs/farms.md describes. Every release
/// must open the files of every earlier one.
struct PartialRender {
    /// See hashScene.
    std::string sceneHash;
    SampleSet samples;
    /// How an 8-bit file shows it.
    ToneMapping tone;
    /// The mean radiance, and in alpha the number of samples in it, which is less where some were dropped. It has no
    /// pixels until it has samples.
    Image pixels;
    /// The picture's own alpha, if it is transparent.
    std::vector<float> alpha = {};

    /// Takes in the pixels of other samples of the same scene.
    void add(const SampleSet& more, Image theirPixels, std::vector<float> theirAlpha);

    /// The attributes that make an EXR of `pixels` a partial render.
    ImageMetadata attributes() const;
    /// That of its file, if it is written under this name.
    RenderMetadata stamp(const std::filesystem::path& file) const;
};

/// Throws an InputError if the file is not a partial render, is damaged, or is in a later release's format.
PartialRender readPartialRender(const std::filesystem::path& file);

/// An EXR can be merged or resumed again. An 8-bit file gets the tone mapping.
void writePartialRender(const std::filesystem::path& file, const PartialRender& part);

/// What one run over all the files' samples would have made. Throws an InputError that names two files if they are of
/// different scenes or share a sample.
PartialRender mergePartialRenders(const std::vector<std::filesystem::path>& files);

} // namespace isograd

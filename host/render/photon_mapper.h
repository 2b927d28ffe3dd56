#pragma once

#include "program/program.h"
#include "render/integrator.h"

namespace isograd {

/// As in slang/engine/caustics/photon_map.slang.
struct PhotonMap {
    glm::vec3 shift{};
    float unit = 1;
    float pixels = 1;
    float shrinkage = 1;
    float quantum = 1;
    uint32_t cellCount = 0;
};

/// Makes the photon maps that bring a picture its caustics. Each serves a fixed run of sample numbers, so a sample
/// depends only on the seed, the pixel and its number. Later maps have smaller cells, so the blur fades as samples
/// grow.
class PhotonMapper {
public:
    explicit PhotonMapper(const Program& program);

    /// The run of samples that share the map of this one.
    static SampleRange runOf(uint32_t sample);

    /// Learns which photons matter to a view. Returns the seconds on the device, as does `prepare`.
    double aim(const View& view);

    /// Forgets the map but not the aim, after a small change to the program.
    void forgetMap() { prepared_.reset(); }

    /// Has a kernel read the map of this sample, which has no cells if no photon reaches anything.
    double prepare(uint32_t sample, Kernel& reader);

private:
    double shoot(uint32_t countBits, uint32_t seed, const PhotonMap& map);

    const Program& program_;
    Device& device_;
    Kernel mark_;
    Kernel shoot_;
    Buffer spread_;
    Buffer marks_;
    Buffer trials_;
    Buffer beams_;
    Buffer cells_;
    Buffer casters_;
    Buffer sources_;

    View view_;
    uint32_t beamCount_ = 0;
    /// What one photon would carry if it were the only one; 0 if none arrives.
    double typicalPower_ = 0;
    /// The first sample of the map that `cells_` holds.
    std::optional<uint32_t> prepared_;
    PhotonMap map_;
};

} // namespace isograd

#pragma once

#include "isograd/view_settings.h"
#include "program/program.h"
#include "render/film.h"

namespace isograd {

/// The distance field on a plane, as the camera sees it.
class DistanceSlice {
public:
    explicit DistanceSlice(const Program& program);

    /// Cuts one object, or else all. Returns its seconds on the device.
    double render(const View& view, const Slice& slice, std::optional<size_t> object);

    /// A float for each pixel, which is kInfinity beside the slice.
    const Buffer& distances() const { return distances_; }
    /// A round distance that gives the slice a readable number of contours.
    float contourSpacing() const { return contourSpacing_; }

private:
    const Program& program_;
    Kernel kernel_;
    Buffer distances_;
    float contourSpacing_ = 1;
};

/// Finds out how far objects are from resting on the ground.
class GroundProbe {
public:
    explicit GroundProbe(const Program& program);

    /// How far the object's lowest point is above the ground: the highest top of the other objects under its centre,
    /// or else y = 0. Throws InputError for an object that has no lowest point.
    float clearance(size_t object);

private:
    float lowestPoint(size_t object);

    const Program& program_;
    Kernel kernel_;
    Buffer heights_;
};

} // namespace isograd

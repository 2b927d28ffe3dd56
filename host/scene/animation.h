#pragma once

#include "scene/layout.h"
#include "scene/settings.h"

#include <glm/vec3.hpp>

#include <string>
#include <variant>
#include <vector>

namespace isograd {

enum class Interpolation { Linear, Smooth, Step };

/// Values at rising times. The first holds before them, and the last after them.
struct Keys {
    std::vector<float> times;
    std::vector<std::vector<float>> values;
    Interpolation interpolation = Interpolation::Linear;

    std::vector<float> at(float time) const;
};

/// A point that circles an axis, anticlockwise as seen from the axis's tip.
struct Orbit {
    /// Where it is at time 0.
    glm::vec3 start{0};
    glm::vec3 center{0};
    glm::vec3 axis{0, 1, 0};
    /// The seconds of one turn. A negative period turns the other way.
    float period = 1;

    std::vector<float> at(float time) const;
};

/// The field that is marked [Time].
struct Clock {
    /// As it is at time 0.
    std::vector<float> start;
    float rate = 1;

    std::vector<float> at(float time) const;
};

/// One of `[[animation.tracks]]`. It moves numbers of the parameter buffer, or the fog or the exposure.
struct Track {
    std::variant<Value, float RenderSettings::*> target;
    std::variant<Keys, Orbit, Clock> motion;
};

/// The `[animation]` table.
struct Animation {
    /// In seconds. If the scene leaves it out, the last key's time or the longest period.
    float duration = 0;
    float fps = 30;
    std::vector<Track> tracks;
    /// If a track would undo an override, the error that says so. Work that leaves the animation out may go on.
    std::string clash;

    /// Frame i shows the time i / fps. The moment `duration` is left out, so that a loop has no double frame.
    uint32_t frameCount() const;
};

} // namespace isograd

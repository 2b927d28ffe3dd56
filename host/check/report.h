#pragma once

#include "image/image.h"

#include <glm/vec3.hpp>
#include <nlohmann/json_fwd.hpp>

#include <optional>
#include <string>
#include <vector>

namespace isograd {

enum class FindingKind {
    NotFinite,         ///< A distance or a derivative is NaN or infinite.
    ModesDisagree,     ///< Forward and reverse mode differ.
    WrongGradient,     ///< The derivative by the point is not that of the distances.
    WrongDerivative,   ///< The same for a parameter.
    MissingDerivative, ///< A parameter changes the field, and its derivative is 0 everywhere.
    VanishingNormal,
    Steep,
    Overshoot, ///< A distance is greater than that to a known point of the surface.
    NoSurface,
    WrongBounds,
    WrongHit,
};

/// The name in reports: "not-finite", "wrong-gradient" and so on.
std::string nameOf(FindingKind kind);

/// Named numbers: a parameter, or what was measured at a point.
struct Reading {
    std::string name;
    std::vector<float> numbers;
};

struct Finding {
    FindingKind kind = FindingKind::NotFinite;
    /// False for a note.
    bool fails = true;
    /// Its path from the object, such as "shape.a.radius"; empty if the finding is not about one.
    std::string parameter;
    std::string message;
    std::string mend;
    /// The worst point, in the shape's own space, and the values there.
    std::optional<glm::vec3> point;
    std::vector<Reading> values;
    /// The parameters that had seeded values; empty if the shape had its own.
    std::vector<Reading> seeded;
    /// For Steep and Overshoot, the value of the object's `slope` that covers it.
    float safeSlope = 0;
};

/// Totals and extremes over a shape's own and seeded values.
struct CheckFigures {
    int points = 0;
    /// The points at which the field has no one gradient, and which are therefore not compared.
    int creases = 0;
    int parameters = 0;
    int rays = 0;
    /// Rays that cross the surface squarely, and for which the march and `intersect` find different hits.
    int marchMisses = 0;
    /// Differences between gradients, as shares of their length: the two modes, and reverse mode against differences.
    float modeError = 0;
    float differenceError = 0;
    float largestSlope = 0;
    /// The shortest and the longest gradient within a thousandth of the shape's size of its surface, creases included.
    float shortestGradient = 1e30F;
    float longestGradient = 0;
};

struct Figure {
    std::string caption;
    /// Its values are ready for a screen.
    Image image;
};

struct ShapeReport {
    /// The object's name in the scene; empty for a type that is checked on its own.
    std::string object;
    std::string type;
    /// Other objects with the same shape and the same `slope`.
    std::vector<std::string> alike;
    CheckFigures figures;
    std::vector<Finding> findings;
    std::vector<Figure> pictures;

    bool passed() const;
    std::string title() const;
};

struct CheckReport {
    std::string source;
    std::string device;
    std::vector<ShapeReport> shapes;
    /// Types that no scene can make, each with the reason.
    std::vector<std::string> skipped;

    bool passed() const;
};

/// "(0.5, 0, 1)", or "0.5" for one number.
std::string formatNumbers(const std::vector<float>& numbers);
/// "distance = 0.1, gradient = (0, 1, 0)"
std::string formatReadings(const std::vector<Reading>& readings);
/// The figures as a sentence.
std::string formatFigures(const CheckFigures& figures);

std::string toText(const CheckReport& report);
/// Numbers that are not finite are null.
nlohmann::json toJson(const CheckReport& report);
/// One page that needs no other file.
std::string toHtml(const CheckReport& report);

} // namespace isograd

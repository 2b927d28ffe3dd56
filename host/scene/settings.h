#pragma once

#include "image/color.h"
#include "image/lens.h"
#include "isograd/rendering.h"
#include "scene/layout.h"
#include "scene/mesh_use.h"

#include <array>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace isograd {

// What a scene may hold. Beyond these it is refused.
constexpr uint32_t kMaxSceneBytes = 1U << 26;
constexpr uint32_t kMaxObjects = 250'000;
constexpr uint32_t kMaxLights = 4096;
constexpr uint32_t kMaxNesting = 32;
/// Distinct types, nested ones included. Each is code to compile.
constexpr uint32_t kMaxTypes = 4096;
/// The numbers of one shape or material, less those of its `parts`. Each is a line of a loader.
constexpr uint32_t kMaxRecordWords = 16'384;
constexpr uint32_t kMaxStrips = 16;
constexpr uint32_t kMaxTracks = 4096;
constexpr uint32_t kMaxFrames = 1'000'000;
/// Every offset up to here is exact as a float.
constexpr uint32_t kMaxParameterWords = 1U << 24;
constexpr uint32_t kMaxBounces = 4096;
constexpr Interval kFogLimits = {0, std::numeric_limits<float>::max()};
constexpr Interval kClampLimits = kFogLimits;
constexpr Interval kExposureLimits = {-64, 64};

constexpr uint32_t kDefaultPathSamples = 64;
/// For a scene with media. Each face of nested glass takes one, and so does each turn in a cloudy solid.
constexpr uint32_t kDefaultMediaBounces = 256;

enum class Normals { Autodiff, Forward, Differences };
enum class Filtering { Autodiff, Neighbours, None };
enum class Intersection { Auto, March };
enum class Scheduler { Auto, Megakernel, Wavefront };

// As a scene spells them, in the order of the enumerators.
inline constexpr std::array kIntegratorNames = {"preview", "path"};
inline constexpr std::array kNormalsNames = {"autodiff", "forward", "differences"};
inline constexpr std::array kFilteringNames = {"autodiff", "neighbours", "none"};
inline constexpr std::array kIntersectionNames = {"auto", "march"};
inline constexpr std::array kSchedulerNames = {"auto", "megakernel", "wavefront"};

/// The `[render]` table.
struct RenderSettings {
    uint32_t width = 640;
    uint32_t height = 360;
    Integrator integrator = Integrator::Preview;
    /// If the scene leaves it out: 1 for the preview and 64 for the path tracer.
    uint32_t samples = 1;
    /// Scattering events on a path: 1 is direct light only. See also `kDefaultMediaBounces`.
    uint32_t bounces = 8;
    /// Whether photons bring the light of small emitters through glass and off mirrors.
    bool caustics = true;
    /// The most that a path may gather after its first diffuse bounce, in any channel. 0 is no limit.
    float clamp = 0;
    /// The camera's own rays do not see the sky, and pictures have an alpha.
    bool transparent = false;
    uint32_t seed = 0;
    Normals normals = Normals::Autodiff;
    Filtering filtering = Filtering::Autodiff;
    Intersection intersection = Intersection::Auto;
    Scheduler scheduler = Scheduler::Auto;
    /// A density, per unit of length. 0 is off.
    float fog = 0;
    /// In stops. Like the tone curve, it is for 8-bit output only.
    float exposure = 0;
    ToneCurve tone = ToneCurve::None;

    ToneMapping toneMapping() const { return {exposure, tone}; }
};

/// What is compared in a view that has a mask or an alpha channel: the colours inside it, its outline, or both.
enum class Match { Both, Colors, Outline };

/// One of `[[fit.views]]`, or of a data set. Its files need not exist yet, since the same scene may be what renders
/// them.
struct FitView {
    std::filesystem::path image;
    std::optional<std::filesystem::path> mask;
    Match match = Match::Both;
    /// With no mask and no transparency, it is cut out of its plain background.
    bool isCutOut = false;
    /// Of the same type as the scene's camera, and the very same record if the view replaces no key.
    Record camera;
    /// The words of a camera record of its own that the view does not replace, counted from the record's start.
    /// `Scene::set` keeps them equal to those of the scene's camera.
    std::vector<uint32_t> inheritedWords;
    /// The lens that took the picture, if it is not the camera's own pinhole.
    std::optional<Lens> lens = {};
    /// "file:line: fit.views.N", to start an error with.
    std::string location;
};

/// `fit.target`: a mesh or a point cloud, in the world's space.
struct FitSurface {
    /// It need not exist yet.
    std::filesystem::path file;
    /// Keeps a mesh in memory there.
    std::shared_ptr<const HashedMesh> held;
    /// Indices of those that are to match it.
    std::vector<size_t> objects;
    /// "file:line: fit.target", to start an error with.
    std::string location;
};

/// The `[fit]` table.
struct FitSettings {
    /// Floats, with no word named twice. Some may be `no_diff`.
    std::vector<Value> parameters;
    /// The scene does not list them.
    bool areParametersImplied = false;
    std::vector<FitView> views;
    /// These only judge the result.
    std::vector<FitView> heldOut;
    /// In place of views.
    std::optional<FitSurface> surface;
    std::optional<uint32_t> steps;
    std::optional<uint32_t> samples;
    /// "file:line: fit.parameters", to start an error with.
    std::string location;
};

} // namespace isograd

#pragma once

#include "isograd/check.h"
#include "isograd/export.h"
#include "isograd/fit.h"
#include "isograd/mesh.h"
#include "isograd/rendering.h"
#include "isograd/tensor.h"

#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace isograd {

/// For each path that was asked for, a derivative by each of its numbers.
using Gradient = std::map<std::string, std::vector<double>>;

/// What the numbers at a path are.
struct NumberType {
    enum class Kind { Float, Integer, Bool };

    Kind kind = Kind::Float;
    /// Empty for one number, {3} for a float3, {32, 2} for an array of float2.
    std::vector<std::size_t> shape;
    /// Where they start among all of the scene's numbers, by which to tell if two paths share any. 0 for `[render]`.
    std::size_t offset = 0;
    /// They are a tensor's entries, so `setTensor` can give them another shape.
    bool isTensor = false;
};

/// The field of a scene's objects at some points.
struct Distances {
    std::vector<float> values;
    /// By the points. Empty unless they were asked for.
    std::vector<Float3> gradients;
};

/// A scene on a device.
///
///     isograd::LoadedScene scene(engine, "ball.toml", {"render.samples=16"});
///     scene.set("objects.ball.shape.radius", 0.7);
///     isograd::writePixels("ball.png", scene.toneMapped(scene.render()));
///
/// A path is a value's dotted key in the scene file, whether or not the file spells that value out. It may end in a
/// component or an index: `objects.ball.position.x`.
///
/// The first `render`, `derivative` and `gradient` each compile a kernel for the scene's types. That takes seconds, and
/// is kept in the engine's cache. Changing numbers never compiles, and loads nothing again.
class LoadedScene {
public:
    /// Loads a TOML scene; or a .slang file or a type's name, which is put on a default stage. Each override is
    /// "PATH=VALUE", as `--set` takes it. An animation starts at time 0, and a `[compare]` table is ignored.
    LoadedScene(const Engine& engine, const std::filesystem::path& file,
                const std::vector<std::string>& overrides = {});

    /// The same from any source, such as that of a `SceneData`.
    static LoadedScene load(const Engine& engine, const SceneSource& source, const Monitor& monitor = {});

    /// Puts a type from Slang source on the default stage: the one that is named, or else the last shape.
    /// The source is kept in the engine's cache, so it can import only the library.
    static LoadedScene fromSlang(const Engine& engine, const std::string& slang, const std::string& type = {},
                                 const Monitor& monitor = {});

    /// Loads TOML from memory. Messages call it `file`, and the files that it names are relative to that one's folder.
    static LoadedScene fromText(const Engine& engine, const std::string& toml,
                                const std::filesystem::path& file = "scene.toml");

    LoadedScene(LoadedScene&&) noexcept;
    LoadedScene& operator=(LoadedScene&&) noexcept;
    ~LoadedScene();

    /// The paths of the numbers under a path, such as "objects.ball", or of all but those of `[render]`.
    std::vector<std::string> paths(const std::string& under = {}) const;

    /// Integers and booleans are numbers here too.
    std::vector<double> get(const std::string& path) const;

    /// Nothing if the path has no numbers that `get` and `set` take.
    std::optional<NumberType> numberType(const std::string& path) const;

    /// Any key that the scene spells out, with all changes so far but those to tensors, as TOML. "" gives the whole
    /// scene.
    std::optional<std::string> text(const std::string& path = {}) const;

    /// One number fills a whole vector. Numbers that are not finite, or break a field's `[Limits]`, are refused.
    void set(const std::string& path, double number);
    void set(const std::string& path, const std::vector<double>& numbers);

    /// The same for a field of the type `Tensor`, whose shape may change too. Only what has changed is uploaded.
    TensorValues tensor(const std::string& path) const;
    void setTensor(const std::string& path, TensorValues values);

    /// Replaces or adds any key, with a value in TOML or a bare word. New types mean new kernels. Animated numbers go
    /// back to their tracks.
    ///
    ///     scene.replace("objects.ball.shape", "{ type = 'Box', size = 0.8 }");
    void replace(const std::string& path, const std::string& toml, const Monitor& monitor = {});
    /// Takes a key or a table out, if the scene spells it out.
    void remove(const std::string& path, const Monitor& monitor = {});

    /// All that can be changed about a scene, to go back to.
    class Snapshot {
        friend class LoadedScene;
        struct Data;
        std::shared_ptr<const Data> data_;
    };

    Snapshot snapshot() const;
    void restore(const Snapshot& snapshot);

    /// Moves the animation, if there is one, to this time in seconds.
    void setTime(double seconds);

    /// Writes the scene's file with all changes made so far. Its comments and layout stay. The source of `fromSlang`
    /// is written beside it, under the same name, and so is a .npy file for each tensor that has been set. To a
    /// shader's extension, it writes the GLSL of the scene's shape instead, with the values of its constants.
    void save(const std::filesystem::path& file) const;

    /// Throws if the file cannot be written, or is one that the scene reads.
    void requireOutput(const std::filesystem::path& file) const;

    /// Linear radiance, at the scene's `render.size` and `render.samples`. The same `render.seed` gives the same noise.
    Pixels render(const RenderOptions& options = {}, const Monitor& monitor = {});

    /// The scene's exposure and tone curve, which the program applies for a PNG.
    ToneMapping toneMapping() const;
    Pixels toneMapped(const Pixels& picture) const;

    /// Forward mode: the derivative of each pixel as all numbers at the path grow together. Outlines and shadows count.
    /// Like `gradient`, it needs the path tracer as the integrator, and takes the samples that `render` takes.
    Pixels derivative(const std::string& path, const DerivativeOptions& options = {}, const Monitor& monitor = {});

    /// Reverse mode: the gradient of the sum of `weights` times the picture, by any number of paths in one pass. For
    /// the gradient of a loss, the weights are its derivatives by the pixels: 2 (picture - target) for a squared error.
    /// Render that picture with another seed, or its noise biases the result.
    Gradient gradient(const std::vector<std::string>& paths, const Pixels& weights, const Sampling& sampling = {},
                      const Monitor& monitor = {});

    /// Sentences about what the last `render`, `derivative` or `gradient` had to leave out. Usually there are none.
    std::vector<std::string> warnings() const;
    /// What that call cost.
    RenderStatistics statistics() const;

    /// The signed distance at points in the world: an object's `dist`, times the least of its scales. With no object
    /// named, it is that of the default stage's subject, or else the least over all objects.
    Distances distances(std::span<const Float3> points, const std::optional<std::string>& object = {},
                        bool withGradients = false, const Monitor& monitor = {});

    /// The gradient of the sum of `weights` times those distances, by any number of paths in one pass.
    Gradient distanceGradient(const std::vector<std::string>& paths, std::span<const Float3> points,
                              std::span<const float> weights, const std::optional<std::string>& object = {},
                              const Monitor& monitor = {});

    // These work on the scene as it stands. Their own headers describe them.

    /// The scene takes the fitted values, whether or not they match. `report` is as in FitOptions.
    FitResult fit(const std::filesystem::path& report = {}, const Monitor& monitor = {});
    CheckResult check(const CheckOptions& options = {}, const Monitor& monitor = {});
    MeshResult mesh(const MeshOptions& options = {}, const Monitor& monitor = {});
    std::string exportShader(const ExportOptions& options = {}, const Monitor& monitor = {});

private:
    struct State;
    explicit LoadedScene(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace isograd

#pragma once

#include "isograd/engine.h"
#include "isograd/pixels.h"

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace isograd {

/// For each path that was asked for, a derivative by each of its numbers.
using Gradient = std::map<std::string, std::vector<double>>;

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
/// is kept in the engine's cache. Changing numbers never compiles.
class LoadedScene {
public:
    /// Loads a TOML scene; or a .slang file or a type's name, which is put on a default stage. Each override is
    /// "PATH=VALUE", as `--set` takes it. An animation starts at time 0, and a `[compare]` table is ignored.
    LoadedScene(const Engine& engine, const std::filesystem::path& file,
                const std::vector<std::string>& overrides = {});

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

    /// One number fills a whole vector. Numbers that are not finite, or break a field's `[Limits]`, are refused.
    void set(const std::string& path, double number);
    void set(const std::string& path, const std::vector<double>& numbers);

    /// Replaces or adds any key, with a value in TOML or a bare word. New types mean new kernels. Animated numbers go
    /// back to their tracks.
    ///
    ///     scene.replace("objects.ball.shape", "{ type = 'Box', size = 0.8 }");
    void replace(const std::string& path, const std::string& toml);

    /// Moves the animation, if there is one, to this time in seconds.
    void setTime(double seconds);

    /// Writes the scene's file with all changes made so far. Its comments and layout stay.
    void save(const std::filesystem::path& file) const;

    /// Linear radiance, at the scene's `render.size` and `render.samples`. The same `render.seed` gives the same noise.
    Pixels render();

    /// A picture with the scene's exposure and tone curve, as the program applies them for a PNG.
    Pixels toneMapped(const Pixels& picture) const;

    /// Forward mode: the derivative of each pixel as all numbers at the path grow together. Outlines and shadows count.
    /// Like `gradient`, it needs `render.integrator = "path"`, and takes the samples that `render` takes.
    Pixels derivative(const std::string& path);

    /// Reverse mode: the gradient of the sum of `weights` times the picture, by any number of paths in one pass. For
    /// the gradient of a loss, the weights are its derivatives by the pixels: 2 (picture - target) for a squared error.
    /// Render that picture with another seed, or its noise biases the result.
    Gradient gradient(const std::vector<std::string>& paths, const Pixels& weights);

    /// Sentences about what the last `render`, `derivative` or `gradient` had to leave out. Usually there are none.
    std::vector<std::string> warnings() const;

private:
    struct State;
    explicit LoadedScene(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace isograd

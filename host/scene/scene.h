#pragma once

#include "scene/animation.h"
#include "scene/layout.h"
#include "scene/mesh_use.h"
#include "scene/settings.h"
#include "scene/tensor_use.h"

#include <glm/vec3.hpp>

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace isograd {

struct Catalog;
struct SceneOrigin;

struct Object {
    std::string name;
    /// A `Placement`: position, rotation, scale, slope and priority.
    Record placement;
    Record shape;
    Record material;
    /// A texture.
    std::optional<Record> emission;
    /// The entry of `[materials]` whose records this object shares; empty if they are its own.
    std::string materialName;
    /// 0 if the object is not from the file.
    uint32_t line = 0;
};

/// An entry of `[materials]`. Its `type` numbers mean something only if an object uses it.
struct NamedMaterial {
    std::string name;
    Record material;
    std::optional<Record> emission;
};

struct Light {
    std::string name;
    Record record;
};

/// What fields of the type `Image` hold. Those that name one file in one role share it.
struct ImageUse {
    /// Empty if the scene gives the texels.
    std::filesystem::path file;
    /// It feeds a `[Scalar]` texture, so 8-bit values are not decoded as sRGB.
    bool linear = false;
    bool isEnvironment = false;
    /// "file:line: path" of its first use, to start an error with.
    std::string location;
    /// Its texels, in `Scene::tensors`.
    size_t tensor = 0;
    /// The picture's own bytes, if it is only a part of the file.
    std::shared_ptr<const std::string> embedded = {};
};

/// A checked scene, with every number laid out in one buffer. It is a value: a copy can be edited on its own.
///
///     Scene scene = loadScene(context.compiler(), {"ball.toml"});
///     scene.set("objects.ball.shape.radius", {0.7F});
struct Scene {
    /// Names the scene, and anchors its relative paths. It need not exist.
    std::filesystem::path file;
    /// See io/origin.h. Copies share it.
    std::shared_ptr<const SceneOrigin> origin;
    /// The paths that the caller gave values for, over those of the file.
    std::vector<std::string> overriddenPaths;
    /// The scene is the default stage. Its objects are "floor", a plane through the origin, and "subject", or those of
    /// a glTF file: whoever knows their bounds should lower the floor and aim the camera. A file with a camera of its
    /// own gets no floor, and is left as it is.
    bool isStaged = false;
    /// The user's Slang files.
    std::vector<std::filesystem::path> modules;
    std::shared_ptr<const Catalog> catalog;

    /// Every number, integers and booleans too, in whole quads. Quad 0 is unused, so that 0 can mean "none".
    std::vector<float> parameters;
    /// Owns what records point to.
    std::vector<std::shared_ptr<const Layout>> layouts;
    /// The cases of the generated switches, in order of their names. `Record::type` indexes them.
    std::vector<const Layout*> shapeTypes;
    std::vector<const Layout*> materialTypes;
    std::vector<const Layout*> emissionTypes;
    std::vector<const Layout*> lightTypes;
    /// That of every object's placement.
    const Layout* placementType = nullptr;

    /// These three are in the file's order.
    std::vector<Object> objects;
    std::vector<NamedMaterial> materials;
    std::vector<Light> lights;
    /// A black `UniformSky` if the scene has none.
    Record environment;
    bool hasEnvironment = false;
    Record camera;
    std::vector<ImageUse> images;
    /// One that a grid's start reads comes before that grid.
    std::vector<TensorUse> tensors;
    std::vector<MeshUse> meshes;
    /// The files that meshes and embedded pictures came from, with those that they name.
    std::vector<std::filesystem::path> meshFiles;
    /// The paths of all keys that hold a file's name.
    std::vector<std::string> fileKeys;

    RenderSettings render;
    std::optional<Comparison> compare;
    std::optional<FitSettings> fit;
    /// Loading does not apply it: call `setTime`.
    std::optional<Animation> animation;

    /// The numbers at a path such as `objects.ball.position.x`. Throws an InputError that suggests the nearest name.
    Value find(std::string_view path) const;
    /// Every field at or under a path, such as `objects.ball.shape` or `camera`. "" lists the whole scene, and gives a
    /// named material under `materials` only.
    std::vector<Value> valuesUnder(std::string_view path) const;
    /// Every field of a record, its parts included. Their paths start with `path`.
    std::vector<Value> valuesOf(const Record& record, const std::string& path) const;

    std::span<const float> get(const Value& value) const;
    std::span<const float> get(std::string_view path) const { return get(find(path)); }
    /// A field of a record that is known to have it, such as a placement's "position".
    glm::vec3 getFloat3(const Record& record, std::string_view field) const;
    float getFloat(const Record& record, std::string_view field) const;

    /// The index into `tensors`. Throws an InputError if the value is no tensor.
    size_t tensorIndex(const Value& value) const;
    /// Every tensor that a listing of the scene has, and the texels of its images.
    std::vector<Value> tensorValues() const;
    /// Those among them that are this one.
    std::vector<Value> namesOfTensor(const Value& value) const;

    /// Writes numbers, or throws an InputError and writes none if they are not finite or break the value's limits.
    /// One number fills a whole vector or tensor.
    void set(const Value& value, const std::vector<float>& numbers);
    void set(std::string_view path, const std::vector<float>& numbers) { set(find(path), numbers); }
    /// Writes the animated numbers as they are at this time, in seconds. Throws an InputError if that undoes an
    /// override.
    void setTime(float time);

    /// The parts that the `Parts` field at this word of the buffer refers to.
    std::vector<Record> partsAt(const Field& field, uint32_t word) const;
    /// Equal for records of one type with equal numbers, those of their parts included, and else almost never.
    uint64_t hash(const Record& record) const;

    /// False for a type that is made of built-in ones, all of which keep the slope of a field at about 1 or less.
    bool mayBeSteep(const Layout& type) const;

    /// Whether a shape's type is marked [MadeOfTriangles], and whether any object's is.
    bool isMesh(const Layout& shape) const;
    bool hasMeshObjects() const;

    /// Whether a shape's type was made from GLSL.
    bool isShader(const Layout& shape) const;

    /// Whether a material's type overrides `medium`, and whether any does.
    bool hasMedium(const Layout& material) const;
    bool hasMedia() const;
    /// Whether some material's type is not marked [NoMirror].
    bool hasMirrors() const;
    /// Whether the settings and types leave room for photons, whatever the numbers.
    bool mayHaveCaustics() const;

    /// Throws an InputError that suggests the nearest name.
    const Object& object(std::string_view name) const;
    bool hasObject(std::string_view name) const;
    /// The indices of what a command is to work on: the named object, or all but the stage's floor. Throws an
    /// InputError, which ends in the verb, if there is none.
    std::vector<size_t> chooseObjects(const std::optional<std::string>& objectName, std::string_view verb) const;
    /// "file:line: objects.NAME", to start an error with.
    std::string locate(const Object& object) const;
    /// What messages call the scene.
    std::string name() const;
};

} // namespace isograd

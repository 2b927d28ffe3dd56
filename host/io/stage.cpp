#include "io/stage.h"

#include "base/text.h"
#include "compiler/shader_file.h"
#include "io/gltf_stage.h"
#include "io/mesh_reader.h"
#include "isograd/error.h"
#include "platform/files.h"
#include "scene/path.h"
#include "scene/schema.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

namespace isograd {
namespace {

/// What stands on the stage unless the staged type takes its place.
struct Cast {
    std::string camera = "type = \"PerspectiveCamera\"\nposition = [1.7, 1.3, 2.6]\ntarget = [0, 0, 0]\nfov = 30";
    std::string environment = R"({ type = "GradientSky", top = [0.3, 0.4, 0.6], bottom = [0.3, 0.28, 0.26] })";
    std::string light = R"({ type = "SunLight", direction = [-0.45, 0.8, 0.55], irradiance = [2.4, 2.2, 1.9] })";
    std::string shape = R"({ type = "Sphere", radius = 0.5 })";
    std::string material = R"({ type = "Plastic", color = [0.8, 0.3, 0.12], roughness = 0.35 })";
    std::string floor =
        "\n[objects.floor]\nshape = { type = \"Plane\" }\nmaterial = { type = \"Diffuse\", color = 0.55 }\n";
    /// Keys that come before all tables, and the tables that replace the subject's.
    std::string start;
    std::string objects;
};

// A cube and a ball that pokes through its faces, so that their union, intersection and difference all show something.
constexpr std::string_view kCube = R"({ type = "Box", size = [0.8, 0.8, 0.8] })";
constexpr std::string_view kBall = R"({ type = "Sphere", radius = 0.52 })";
constexpr std::string_view kBrick = R"({ type = "Box", size = [0.5, 0.7, 0.3] })";
constexpr std::string_view kStar = R"({ type = "Star" })";
constexpr std::string_view kDisc = R"({ type = "Circle" })";

bool isModule(const SceneSource& source) {
    return lowercaseExtension(source.file) == ".slang" || isShaderFile(source.file);
}

bool canBeStaged(const TypeInfo& type) {
    return type.kind != TypeKind::Plain && type.kind != TypeKind::Parts;
}

const TypeInfo& typeNamed(const std::string& name, const Catalog& catalog, std::string_view failure) {
    const TypeInfo* type = findSceneType(catalog, name, false);
    if (type != nullptr && canBeStaged(*type))
        return *type;
    std::vector<std::string> names;
    for (const TypeInfo& other : catalog.types)
        if (canBeStaged(other))
            names.push_back(sceneName(other));
    const std::optional<std::string> nearest = nearestName(name, names);
    throw InputError(fmt::format("{}; {}", failure,
                                 nearest ? "did you mean '" + *nearest + "'?" : "`isograd list` shows the types"));
}

/// A file builds up to its last type. Shapes come before other kinds, and whole shapes before operators.
const TypeInfo& mainTypeOf(const std::filesystem::path& file, const Catalog& catalog) {
    const auto rank = [](const TypeInfo& type) {
        return std::pair(type.kind == TypeKind::Shape, type.parameters.empty());
    };
    const TypeInfo* best = nullptr;
    for (const TypeInfo& type : catalog.types) {
        std::error_code error;
        if (type.isUser && canBeStaged(type) && std::filesystem::equivalent(type.file, file, error) &&
            (best == nullptr || rank(type) >= rank(*best)))
            best = &type;
    }
    if (best == nullptr)
        throw InputError(
            fmt::format("{}: there is nothing to show: no struct here implements ISDF or another interface "
                        "of `import isograd;`. A compute shader runs with `isograd shader`",
                        file.string()));
    return *best;
}

Cast castFor(const TypeInfo& type, const Catalog& catalog) {
    const std::vector<std::string> keys = exampleKeys(type, catalog);
    const std::string value = "{ " + join(keys, ", ") + " }";
    Cast cast;
    if (type.kind == TypeKind::Shape)
        cast.shape = value;
    else if (type.kind == TypeKind::Profile)
        cast.shape = fmt::format(R"({{ type = "Extrude", profile = {} }})", value);
    else if (type.kind == TypeKind::Material)
        cast.material = value;
    else if (type.kind == TypeKind::Texture)
        cast.material = fmt::format(R"({{ type = "Diffuse", color = {} }})", value);
    else if (type.kind == TypeKind::Light)
        cast.light = value;
    else if (type.kind == TypeKind::Environment)
        cast.environment = value;
    else
        cast.camera = join(keys, "\n");
    if (const Attribute* shader = type.attribute("FromShader")) {
        // For a shader that is seen from inside.
        cast.light += "\nlamp = { type = \"PointLight\", intensity = 0 }";
        if (shader->numbers.at(0) != 0)
            cast.material = R"({ type = "Plastic", color = { type = "Palette" }, roughness = 0.35 })";
    }
    return cast;
}

Cast castForType(const SceneSource& source, const Catalog& catalog) {
    const std::string file = source.file.string();
    if (!isModule(source))
        return castFor(typeNamed(file, catalog, fmt::format("there is no file or type '{}'", file)), catalog);
    const std::string failure = fmt::format("{}: there is no type '{}'", file, source.stagedType);
    Cast cast = castFor(source.stagedType.empty() ? mainTypeOf(source.file, catalog)
                                                  : typeNamed(source.stagedType, catalog, failure),
                        catalog);
    cast.start = fmt::format("modules = [{}]\n", quoteString(stagedModules(source)[0].filename().string()));
    return cast;
}

Cast castForMesh(const std::filesystem::path& file, MeshSources& meshes) {
    Cast cast;
    if (!isGltfFile(file)) {
        const Mesh& mesh = meshes.mesh(file)->mesh;
        const std::string name = quoteString(file.filename().string());
        cast.shape = fmt::format(R"({{ type = "Mesh", file = {}, smooth = {} }})", name, !mesh.normals.empty());
        if (!mesh.colors.empty())
            cast.material =
                fmt::format(R"({{ type = "Diffuse", color = {{ type = "MeshColors", file = {} }} }})", name);
        return cast;
    }
    GltfCast own = castOfGltf(file, meshes);
    cast.objects = std::move(own.tables);
    if (!own.camera.empty()) {
        cast.camera = own.camera;
        cast.floor.clear();
    }
    if (const uint32_t height = RenderSettings().height; own.aspect > 0.1 && own.aspect < 10)
        cast.start = fmt::format("render.size = [{}, {}]\n", std::lround(own.aspect * height), height);
    return cast;
}

} // namespace

std::vector<std::string> exampleKeys(const TypeInfo& type, const Catalog& catalog) {
    const Schema schema = makeSchema(catalog, type);
    const auto shapes = std::ranges::count(schema.fields, TypeKind::Shape, &FieldSchema::wanted);
    std::vector<std::string> keys = {"type = " + quoteString(schema.sceneName)};
    for (const FieldSchema& field : schema.fields) {
        std::string example;
        const bool isFirst = !type.parameters.empty() && field.info->type.name == type.parameters[0].name;
        if (field.wanted == TypeKind::Shape) {
            example = isFirst ? (shapes == 1 ? kBrick : kCube) : kBall;
        } else if (field.wanted == TypeKind::Parts) {
            example = fmt::format("[{}, {}]", kCube, kBall);
        } else if (field.wanted == TypeKind::Profile) {
            example = isFirst ? kStar : kDisc;
        } else if (field.wanted == TypeKind::Material) {
            example = Cast().material;
        } else {
            continue;
        }
        if (field.field.length > 0)
            example = "[" + join(std::vector(field.field.length, example), ", ") + "]";
        keys.push_back(fmt::format("{} = {}", quoteKey(field.field.name), example));
    }
    return keys;
}

bool isStagedMesh(const SceneSource& source) {
    return !source.text && (isMeshFile(source.file) || isNameOfHeld(source.file));
}

bool isForStage(const SceneSource& source) {
    const auto isWordCharacter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    if (!source.stagedType.empty() && lowercaseExtension(source.file) != ".slang")
        throw InputError("--type picks a type from a .slang file, and '" + source.file.string() + "' is not one");
    if (!source.function.empty() && !isShaderFile(source.file))
        throw InputError("--function picks a function of a GLSL shader, and '" + source.file.string() + "' is not one");
    if (source.function == kPictureFunction ||
        (!source.function.empty() && !std::ranges::all_of(source.function, isWordCharacter)))
        throw InputError("'" + source.function + "' cannot be the name of a distance function");
    if (source.text)
        return false;
    const std::string name = source.file.string();
    std::error_code error;
    const bool isFile =
        std::filesystem::exists(source.file, error) && !std::filesystem::is_directory(source.file, error);
    return isModule(source) || isStagedMesh(source) ||
           (!name.empty() && std::ranges::all_of(name, isWordCharacter) && !isFile);
}

std::vector<std::filesystem::path> stagedModules(const SceneSource& source) {
    return isModule(source) ? std::vector{ModuleName{source.file, source.function}.spelled()}
                            : std::vector<std::filesystem::path>();
}

std::string stagedShape(const TypeInfo& type, const Catalog& catalog) {
    return castFor(type, catalog).shape;
}

std::string stageText(const SceneSource& source, const Catalog& catalog, MeshSources& meshes) {
    const Cast cast = isStagedMesh(source) ? castForMesh(source.file, meshes) : castForType(source, catalog);
    const std::string subject =
        fmt::format("\n[objects.subject]\nshape = {}\nmaterial = {}\n", cast.shape, cast.material);
    return fmt::format("format = 1\n{}environment = {}\n\n[camera]\n{}\n\n[lights]\nkey = {}\n{}{}", cast.start,
                       cast.environment, cast.camera, cast.light, cast.floor,
                       cast.objects.empty() ? subject : cast.objects);
}

} // namespace isograd

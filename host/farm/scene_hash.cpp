#include "farm/scene_hash.h"

#include "base/hash.h"
#include "compiler/catalog.h"
#include "platform/files.h"
#include "platform/installation.h"

#include <fmt/format.h>

#include <set>

namespace isograd {
namespace {

/// The library's own files are left out, so that a render can go on after an upgrade.
std::set<std::string> hashUsersModules(const Catalog& catalog) {
    const std::string library = (slangFolder() / "").string();
    std::set<std::string> hashes;
    for (const std::filesystem::path& file : catalog.files) {
        if (!file.string().starts_with(library))
            hashes.insert(hashHex(readTextFile(file)));
    }
    return hashes;
}

/// A slope that is left to be measured gives the picture of any slope that is right, and is hashed as 1.
Scene withStatedSlopes(Scene scene) {
    for (const Object& object : scene.objects) {
        float& slope = scene.parameters[object.placement.word() + object.placement.layout->field("slope")->offset];
        slope = slope == 0 ? 1 : slope;
    }
    return scene;
}

} // namespace

std::string hashScene(const Scene& given) {
    const Scene scene = withStatedSlopes(given);
    const RenderSettings& render = scene.render;
    std::string text = fmt::format("{}x{} {} {} {} {} {} {} {}\n", render.width, render.height, render.bounces,
                                   render.seed, static_cast<int>(render.normals), static_cast<int>(render.filtering),
                                   static_cast<int>(render.intersection), render.fog, scene.hasEnvironment);
    // A scene that these do not touch keeps the hash that it had before there were such settings.
    if (scene.mayHaveCaustics() && !scene.lights.empty())
        text += "caustics\n";
    if (render.clamp != 0 || render.transparent)
        text += fmt::format("{} {}\n", render.clamp, render.transparent);
    text += fmt::format("{} {}\n", scene.hash(scene.camera), scene.hash(scene.environment));
    for (const Object& object : scene.objects)
        text += fmt::format("object {} {} {} {}\n", scene.hash(object.placement), scene.hash(object.shape),
                            scene.hash(object.material), object.emission ? scene.hash(*object.emission) : 0);
    for (const Light& light : scene.lights)
        text += fmt::format("light {}\n", scene.hash(light.record));
    for (const ImageUse& image : scene.images)
        if (!image.file.empty())
            text += fmt::format("image {} {}\n", hashHex(image.embedded ? *image.embedded : readFile(image.file)),
                                image.linear);
    return hashHex(fmt::format("{}{}", text, fmt::join(hashUsersModules(*scene.catalog), " ")));
}

} // namespace isograd

#include "io/starter.h"

#include "base/text.h"
#include "isograd/error.h"
#include "platform/files.h"
#include "platform/installation.h"
#include "scene/path.h"

#include <algorithm>

namespace isograd {

namespace {

/// A type of the user's hides the library's, so it must not take a name that the starter files need.
bool isUsedIn(const std::string& module, const std::string& scene, const std::string& type) {
    const bool isAttribute = module.find("[" + type + "(") != std::string::npos || type == "Differentiable";
    return isAttribute || type == "ISDF" || scene.find(quoteString(type)) != std::string::npos;
}

} // namespace

StarterFiles writeStarter(const std::filesystem::path& name) {
    const bool hasExtension = lowercaseExtension(name) == ".slang" || lowercaseExtension(name) == ".toml";
    const std::string stem = (hasExtension ? name.stem() : name.filename()).string();
    if (stem.empty() || stem[0] == '.' || std::ranges::any_of(stem, [](unsigned char c) { return c < ' '; }))
        throw InputError("'" + name.string() + "' is no name for a shape; try `isograd new bead`");

    StarterFiles starter = {name.parent_path() / (stem + ".slang"), name.parent_path() / (stem + ".toml"),
                            typeNameFor(stem, "Shape")};
    for (const std::filesystem::path& file : {starter.module, starter.scene}) {
        std::error_code error;
        if (std::filesystem::exists(std::filesystem::symlink_status(file, error)))
            throw InputError(file.string() + " exists already, so nothing was written; choose another name");
        requireWritable(file);
    }

    const std::string module = readTextFile(dataFolder() / "examples/starter.slang");
    const std::string scene = readTextFile(dataFolder() / "examples/starter.toml");
    if (starter.type != "Starter" && isUsedIn(module, scene, starter.type))
        starter.type = "My" + starter.type;
    std::string text = replaceAll(scene, "Starter", starter.type);
    text = replaceAll(text, "[objects.starter]", "[objects." + lowercase(starter.type) + "]");
    text = replaceAll(text, quoteString("starter.slang"), quoteString(stem + ".slang"));
    writeFile(starter.module, replaceAll(module, "Starter", starter.type));
    writeFile(starter.scene, text);
    return starter;
}

} // namespace isograd

#pragma once

#include "isograd/scene_source.h"
#include "scene/scene.h"
#include "support/support.h"

#include <catch2/catch.hpp>

namespace isograd::test {

using Numbers = std::vector<float>;

/// Reads TOML as if it were the file "scene.toml", with overrides as `--set` takes them.
Scene sceneFrom(const std::string& text, const std::vector<std::string>& overrides = {},
                const std::filesystem::path& file = "scene.toml");
/// As `loadScene`, but reflects the library only once.
Scene sceneFrom(const SceneSource& source);

/// The message of the InputError that reading gives, or "no error".
std::string errorFrom(const std::string& text, const std::vector<std::string>& overrides = {},
                      const std::filesystem::path& file = "scene.toml");

Numbers numbersAt(const Scene& scene, std::string_view path);

/// Every path of a scene with its numbers, to compare scenes whose buffers are in another order.
std::map<std::string, Numbers> allNumbers(const Scene& scene);

/// A scene with every kind of table, in every style of TOML.
extern const char* const kRichScene;

} // namespace isograd::test

#pragma once

#include "isograd/scene_source.h"

#include <concepts>
#include <utility>
#include <variant>

namespace isograd {

/// A scene, or a part of one, that a program makes in memory. It has the form of a scene's file.
///
///     using Table = isograd::SceneData::Table;
///     const Table ball = {{"shape", Table{{"type", "Sphere"}, {"radius", 0.5}}},
///                         {"position", isograd::SceneData::Array{0, 1, 0}}};
///     const isograd::SceneData data = Table{{"objects", Table{{"ball", ball}}}};
///     auto scene = isograd::LoadedScene::load(engine, data.source());
class SceneData {
public:
    using Array = std::vector<SceneData>;
    /// Entries keep their order.
    using Table = std::vector<std::pair<std::string, SceneData>>;

    // NOLINTBEGIN(google-explicit-constructor): literals are to read as they do in a file.
    template <typename Number>
    requires std::integral<Number> || std::floating_point<Number> SceneData(Number number)
        : value_(static_cast<std::conditional_t<std::same_as<Number, bool>, bool, double>>(number)) {}
    SceneData(const char* text) : value_(std::string(text)) {}
    SceneData(std::string text) : value_(std::move(text)) {}
    SceneData(Array array) : value_(std::move(array)) {}
    SceneData(Table table) : value_(std::move(table)) {}
    // NOLINTEND(google-explicit-constructor)

    /// As one value, such as `LoadedScene::replace` takes.
    std::string toml() const;

    /// A table as a whole scene. Messages call it `file`, and the files that it names are relative to that one's
    /// folder.
    SceneSource source(const std::filesystem::path& file = "scene.toml") const;

private:
    void appendValue(std::string& text) const;
    void appendTables(std::string& text, const std::string& path, int levels) const;

    std::variant<bool, double, std::string, Array, Table> value_;
};

} // namespace isograd

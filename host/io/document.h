#pragma once

#include "scene/scene.h"

namespace isograd {

/// A scene's TOML, edited as text: comments, layout, line ends and a byte-order mark stay as they are.
/// Values are TOML text, and paths go through named materials. An edit that fails throws an InputError and changes
/// nothing. Edits are not checked against the types; loading the text does that.
///
///     Document document(scene);
///     document.set("objects.ball.shape", R"({ type = "Box" })");
///     document.save("copy/ball.toml", scene);
class Document {
public:
    /// `name` is what messages call it.
    explicit Document(std::string text, std::string name = "the scene");
    /// The scene's text, with its overrides written in.
    explicit Document(const Scene& scene);

    const std::string& text() const { return text_; }

    /// What is at a path, as TOML on one line; nothing if the text leaves it out.
    std::optional<std::string> get(std::string_view path) const;
    /// The keys of a table in their order, or the indices of an array.
    std::vector<std::string> keys(std::string_view path) const;

    /// Replaces a value in place, or adds it to the table that it belongs to, in that table's style.
    /// The index one past an array's end appends to the array.
    void set(std::string_view path, std::string_view value);
    /// Writes the numbers that the scene now has at `value`. Those that the text already gives keep their spelling.
    void set(const Scene& scene, const Value& value);
    /// As `set` with an inline table, but a new table gets a `[header]` of its own wherever TOML allows one.
    void addTable(std::string_view path, std::string_view table);
    /// Removes a key, an element or a whole table, if it is there. Comments on lines of their own stay.
    void remove(std::string_view path);

    /// Rewrites the relative file names of `scene`, which was loaded from this text, so that they resolve from
    /// `folder`.
    void rebase(const Scene& scene, const std::filesystem::path& folder);
    /// Writes a copy that is rebased for its new place.
    void save(const std::filesystem::path& file, const Scene& scene) const;

private:
    /// Takes the text if it is valid TOML.
    void commit(std::string text, std::string_view path);
    void put(std::string_view path, std::string_view value, bool prefersHeader);

    std::string text_;
    std::string name_;
};

/// The shortest TOML that reads back as these numbers: "0.1", "[1, 2.5, 0]", "true".
std::string formatNumbers(std::span<const float> numbers, FieldKind kind = FieldKind::Float);
/// The same for a whole field, which may be an array of vectors.
std::string formatField(std::span<const float> numbers, const Field& field);

} // namespace isograd

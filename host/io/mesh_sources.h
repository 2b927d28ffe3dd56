#pragma once

#include "scene/mesh_use.h"

#include <filesystem>
#include <map>
#include <set>

namespace isograd {

class GltfFile;

/// A file, or a part of a glTF file, which is named as in "chair.glb#images/0".
struct FilePart {
    std::filesystem::path file;
    std::string part;

    static FilePart named(const std::filesystem::path& name);
};

/// Reads the meshes of one scene, and the pictures in its glTF files. No file is read twice, and a mesh that another
/// scene holds is shared while its file stays the same. Errors name the file.
class MeshSources {
public:
    /// Also takes what `nameOfHeld` gives.
    std::shared_ptr<const HashedMesh> mesh(const std::filesystem::path& name);
    std::string image(const FilePart& name);
    const GltfFile& gltf(const std::filesystem::path& file);

    /// All that have been read.
    std::vector<std::filesystem::path> files() const { return {files_.begin(), files_.end()}; }

private:
    std::map<std::filesystem::path, std::shared_ptr<const HashedMesh>> meshes_;
    std::map<std::filesystem::path, std::shared_ptr<const GltfFile>> gltfs_;
    std::set<std::filesystem::path> files_;
};

/// Gives a mesh in memory a name that scenes take in a file's place, for as long as anything holds the result.
std::shared_ptr<const HashedMesh> holdMesh(Mesh mesh);
std::string nameOfHeld(const HashedMesh& mesh);
bool isNameOfHeld(const std::filesystem::path& name);

} // namespace isograd

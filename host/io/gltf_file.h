#pragma once

#include "geometry/mesh.h"

#include <glm/mat4x4.hpp>
#include <tiny_gltf.h>

#include <filesystem>
#include <map>

namespace isograd {

/// A glTF 2.0 or GLB file. Its functions throw InputError; only those of the constructor name the file.
class GltfFile {
public:
    explicit GltfFile(const std::filesystem::path& file);

    const tinygltf::Model& model() const { return model_; }
    /// It, and the buffers and images that it names.
    const std::vector<std::filesystem::path>& files() const { return files_; }
    /// The nodes of its default scene, and where each stands in the world.
    const std::map<int, glm::dmat4>& placements() const { return placements_; }

    /// The part is "" for the whole scene, "meshes/M/primitives/P" for one piece in its own space, or
    /// "nodes/N/primitives/P" for it as a node places and poses it.
    Mesh mesh(const std::string& part) const;
    /// The bytes of the picture file that is the part "images/I".
    std::string image(const std::string& part) const;

private:
    void placeNodes();
    Mesh posed(int nodeIndex, int primitiveIndex) const;

    tinygltf::Model model_;
    std::vector<std::filesystem::path> files_;
    std::map<int, glm::dmat4> placements_;
};

/// The base colour, which older files call the diffuse one.
struct GltfColor {
    std::vector<double> factor;
    tinygltf::TextureInfo texture;
};
GltfColor baseColorOf(const tinygltf::Material& material);

} // namespace isograd

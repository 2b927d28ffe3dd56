#include "base/error.h"
#include "base/files.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "cli/common.h"
#include "cli/scene_argument.h"
#include "mesh/mesh_file.h"
#include "mesh/mesher.h"
#include "program/load.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <sstream>

namespace isograd {
namespace {

/// Reads a box's two corners, or the half side of a cube about the origin.
Aabb parseBounds(const std::string& text) {
    std::istringstream words(replaceAll(text, ",", " "));
    std::vector<float> n;
    for (float number = 0; words >> number;)
        n.push_back(number);
    if (words.eof() && n.size() == 1)
        return {glm::vec3(-n[0]), glm::vec3(n[0])};
    if (words.eof() && n.size() == 6)
        return {{n[0], n[1], n[2]}, {n[3], n[4], n[5]}};
    throw InputError(
        fmt::format("--bounds: expected a low and a high corner such as -1,0,-1,1,2,1, or one number for a "
                    "cube that reaches that far from the origin, not '{}'",
                    text));
}

/// The first few of some names.
std::string listOf(std::vector<std::string> names) {
    constexpr std::size_t kMostShown = 5;
    const std::string more = names.size() > kMostShown ? fmt::format(" and {} more", names.size() - kMostShown) : "";
    names.resize(std::min(names.size(), kMostShown));
    return join(names, ", ") + more;
}

void printNotes(const SceneMesh& result) {
    if (!result.endless.empty())
        printMessage(fmt::format("note: left out as endless: {}; --bounds includes a part", listOf(result.endless)));
    if (!result.empty.empty())
        printMessage(fmt::format("note: left out as empty: {}", listOf(result.empty)));
    if (result.thinnest)
        printMessage(fmt::format("note: made the cells {:.3g} wide, for walls or gaps of {:.3g}", result.cellSize,
                                 *result.thinnest));
    if (result.specks > 0)
        printMessage(fmt::format("note: left out {} loose piece{} the size of a cell; a higher --resolution keeps "
                                 "thinner parts",
                                 result.specks, result.specks == 1 ? "" : "s"));
}

class MeshCommand : public Command {
public:
    void declare(Options& options) override {
        scene_.declare(options);
        options.add("-o,--output", "FILE", &output_, "STL, OBJ, PLY or GLB; the scene's name with .stl by default");
        options.add("--object", "NAME", &options_.object, "Only this object (default: all that are not endless)");
        options.add("--resolution", "N", &options_.resolution, "Cells along the longest side (default: 128, or more for thin walls)")
            .range(kMinMeshResolution, kMaxMeshResolution);
        options.add("--bounds", "X0,Y0,Z0,X1,Y1,Z1|R", &bounds_, "Cut the solid off at this box, and close it there");
        device_.declare(options);
        declareJson(options, &json_);
    }

    int run() override {
        const SceneSource source = scene_.source();
        if (output_.empty())
            output_ = source.file.stem().string() + ".stl";
        options_.normals = hasVertexNormals(meshFormatFor(output_));
        if (bounds_)
            options_.bounds = parseBounds(*bounds_);
        requireWritable(output_);

        const auto context = device_.open();
        const Program program(*context, loadScene(*context, source));
        Mesher mesher(program);
        const Stopwatch stopwatch;
        const SceneMesh result = mesher.mesh(options_);
        const double seconds = stopwatch.seconds();
        writeMesh(output_, result.mesh);

        printNotes(result);
        const Mesh& mesh = result.mesh;
        const Aabb box = mesh.bounds();
        printMessage(fmt::format("wrote {}: {} triangles, {:.4g} x {:.4g} x {:.4g}, volume {:.5g}", output_.string(),
                                 mesh.triangles.size(), box.size().x, box.size().y, box.size().z, mesh.volume()));
        if (json_)
            printJson({{"output", output_.string()},
                       {"objects", result.objects},
                       {"vertices", mesh.positions.size()},
                       {"triangles", mesh.triangles.size()},
                       {"volume", mesh.volume()},
                       {"area", mesh.area()},
                       {"bounds", {{box.low.x, box.low.y, box.low.z}, {box.high.x, box.high.y, box.high.z}}},
                       {"cell_size", result.cellSize},
                       {"specks", result.specks},
                       {"device", context->device().info().name},
                       {"compile_seconds", context->compileSeconds()},
                       {"mesh_seconds", seconds}});
        return 0;
    }

private:
    SceneArgument scene_;
    DeviceArgument device_;
    std::filesystem::path output_;
    MeshOptions options_;
    std::optional<std::string> bounds_;
    bool json_ = false;
};

const Registration<MeshCommand> kRegistration("mesh", "Export a scene's shapes as a closed mesh");

} // namespace
} // namespace isograd

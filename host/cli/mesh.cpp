#include "isograd/mesh.h"
#include "cli/common.h"
#include "cli/console.h"
#include "cli/scene_argument.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace isograd {
namespace {

/// In the order of `LengthUnit`.
constexpr std::array<const char*, 6> kUnitNames = {"um", "mm", "cm", "m", "inch", "ft"};

class MeshCommand : public Command {
public:
    void declare(Options& options) override {
        scene_.declare(options);
        options.add("-o,--output", "FILE", &options_.output,
                    "STL, OBJ, PLY, GLB or 3MF; the scene's name with .stl by default");
        options.add("--object", "NAME", &options_.object, "Only this object (default: all that are not endless)");
        options
            .add("--resolution", "N", &options_.resolution,
                 "Cells along the longest side (default: 128, or more for thin walls)")
            .range(kMinMeshResolution, kMaxMeshResolution);
        options.add("--bounds", "X0,Y0,Z0,X1,Y1,Z1|R", &bounds_, "Cut the solid off at this box, and close it there");
        options
            .add("--tolerance", "LENGTH", &options_.tolerance,
                 "How far the surface may move to save triangles (default: a twentieth of a cell)")
            .range(0, 1e30);
        options.add("--time", "T", &options_.time, "The moment of the animation, in seconds").range(-1e9, 1e9);
        options.add("--unit", "NAME", &unit_, "What one unit of the scene is, in a 3MF file (default: mm)")
            .choices({kUnitNames.begin(), kUnitNames.end()});
        device_.declare(options);
        declareJson(options, &json_);
    }

    int run() override {
        const SceneSource source = scene_.source();
        if (options_.output.empty())
            options_.output = source.file.stem().string() + ".stl";
        if (bounds_)
            options_.bounds = parseBounds(*bounds_);
        options_.unit = static_cast<LengthUnit>(std::ranges::find(kUnitNames, unit_) - kUnitNames.begin());
        const Engine engine = device_.open();
        const MeshResult result = meshScene(engine, source, options_, Console().monitor());

        const auto [low, high] = result.bounds;
        printMessage(fmt::format("wrote {}: {} triangles, {:.4g} x {:.4g} x {:.4g}, volume {:.5g}",
                                 options_.output.string(), result.mesh.triangles.size(), high[0] - low[0],
                                 high[1] - low[1], high[2] - low[2], result.volume));
        if (json_)
            printJson({{"output", options_.output.string()},
                       {"objects", result.objects},
                       {"vertices", result.mesh.vertices.size()},
                       {"triangles", result.mesh.triangles.size()},
                       {"volume", result.volume},
                       {"area", result.area},
                       {"bounds", {low, high}},
                       {"cell_size", result.cellSize},
                       {"tolerance", result.tolerance},
                       {"specks", result.specks},
                       {"device", engine.deviceName()},
                       {"compile_seconds", engine.compileSeconds()},
                       {"mesh_seconds", result.seconds}});
        return 0;
    }

private:
    SceneArgument scene_;
    DeviceArgument device_;
    MeshOptions options_;
    std::optional<std::string> bounds_;
    std::string unit_ = "mm";
    bool json_ = false;
};

const Registration<MeshCommand> kMesh("mesh", "Export a scene's shapes as a closed mesh");

} // namespace
} // namespace isograd

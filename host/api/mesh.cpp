#include "api/boundary.h"
#include "api/jobs.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "io/inputs.h"
#include "io/load.h"
#include "io/mesh_writer.h"
#include "platform/files.h"

#include <fmt/core.h>

#include <bit>

namespace isograd {
namespace {

template <typename To, typename From>
std::vector<To> converted(const std::vector<From>& vectors) {
    std::vector<To> result(vectors.size());
    std::ranges::transform(vectors, result.begin(), [](const From& v) { return To{v[0], v[1], v[2]}; });
    return result;
}

/// The first few of some names.
std::string listOf(std::vector<std::string> names) {
    constexpr std::size_t kMostShown = 5;
    const std::string more = names.size() > kMostShown ? fmt::format(" and {} more", names.size() - kMostShown) : "";
    names.resize(std::min(names.size(), kMostShown));
    return join(names, ", ") + more;
}

void sayNotes(const SceneMesh& made, const Monitor& monitor) {
    const auto note = [&](std::string text) { monitor.say(Message::Level::Note, std::move(text)); };
    if (!made.endless.empty())
        note(fmt::format("left out as endless: {}; --bounds includes a part", listOf(made.endless)));
    if (!made.empty.empty())
        note(fmt::format("left out as empty: {}", listOf(made.empty)));
    if (made.thinnest)
        note(fmt::format("made the cells {:.3g} wide, for walls or gaps of {:.3g}", made.cellSize, *made.thinnest));
    if (made.specks > 0)
        note(fmt::format("left out {} loose piece{} the size of a cell; a higher --resolution keeps thinner parts",
                         made.specks, made.specks == 1 ? "" : "s"));
}

} // namespace

void requireMeshFile(const std::filesystem::path& output) {
    if (output.empty())
        return;
    meshFormatFor(output);
    requireWritable(output);
}

MeshResult runMesher(Mesher& mesher, const MeshOptions& options, const Monitor& monitor,
                     const std::function<void(Mesh&)>& finish) {
    MesherOptions how{.object = options.object, .resolution = options.resolution, .normals = options.normals};
    how.normals |= !options.output.empty() && hasVertexNormals(meshFormatFor(options.output));
    if (options.bounds)
        how.bounds =
            Aabb{std::bit_cast<glm::vec3>(options.bounds->low), std::bit_cast<glm::vec3>(options.bounds->high)};
    how.progress = [&](double done) { monitor.report({"Meshing", done}); };

    const Stopwatch stopwatch;
    SceneMesh made = mesher.mesh(how);
    if (finish)
        finish(made.mesh);
    const double seconds = stopwatch.seconds();
    if (!options.output.empty())
        writeMesh(options.output, made.mesh);
    sayNotes(made, monitor);

    const Aabb box = made.mesh.bounds();
    MeshResult result{.volume = made.mesh.volume(),
                      .area = made.mesh.area(),
                      .bounds = {std::bit_cast<Float3>(box.low), std::bit_cast<Float3>(box.high)},
                      .cellSize = made.cellSize,
                      .objects = made.objects,
                      .specks = made.specks,
                      .seconds = seconds};
    result.mesh = {converted<Float3>(made.mesh.positions), converted<Float3>(made.mesh.normals),
                   std::move(made.mesh.triangles), converted<Float3>(made.mesh.colors)};
    return result;
}

MeshResult meshScene(const Engine& engine, const SceneSource& source, const MeshOptions& options,
                     const Monitor& monitor) {
    return guarded(monitor, [&] {
        requireMeshFile(options.output);
        Context& context = *EngineAccess::context(engine);
        Scene scene = loadScene(context.compiler(), source);
        requireNotAnInput(options.output, inputsOf(scene));
        Program program(context, std::move(scene));
        Mesher mesher(program);
        return runMesher(mesher, options, monitor);
    });
}

void writeMesh(const std::filesystem::path& file, const TriangleMesh& mesh) {
    guarded([&] {
        if (!mesh.normals.empty() && mesh.normals.size() != mesh.vertices.size())
            throw InputError("a mesh has a normal for each vertex, or none");
        if (!mesh.colors.empty() && mesh.colors.size() != mesh.vertices.size())
            throw InputError("a mesh has a colour for each vertex, or none");
        for (const Float3& color : mesh.colors)
            if (!std::ranges::all_of(color, [](float value) { return value >= 0 && value <= 1; }))
                throw InputError("a mesh's colours are from 0 to 1");
        for (const Triangle& triangle : mesh.triangles) {
            if (const uint32_t last = std::ranges::max(triangle); last >= mesh.vertices.size())
                throw InputError(fmt::format("a triangle has vertex {}, and there are {}", last, mesh.vertices.size()));
        }
        writeMesh(file, Mesh{converted<glm::vec3>(mesh.vertices), converted<glm::vec3>(mesh.normals), mesh.triangles,
                             converted<glm::vec3>(mesh.colors)});
    });
}

} // namespace isograd

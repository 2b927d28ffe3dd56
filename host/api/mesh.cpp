#include "api/boundary.h"
#include "api/jobs.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "io/inputs.h"
#include "io/load.h"
#include "io/mesh_sources.h"
#include "io/mesh_writer.h"
#include "platform/files.h"

#include <fmt/core.h>

#include <bit>

namespace isograd {
namespace {

template <typename To, typename From>
std::vector<To> converted(const std::vector<From>& vectors) {
    std::vector<To> result(vectors.size());
    std::ranges::transform(vectors, result.begin(), [](const From& v) { return std::bit_cast<To>(v); });
    return result;
}

Mesh fromPublic(const TriangleMesh& mesh) {
    return {converted<glm::vec3>(mesh.vertices), converted<glm::vec3>(mesh.normals), mesh.triangles,
            converted<glm::vec3>(mesh.colors), converted<glm::vec2>(mesh.coordinates)};
}

TriangleMesh toPublic(const Mesh& mesh) {
    return {converted<Float3>(mesh.positions), converted<Float3>(mesh.normals), mesh.triangles,
            converted<Float3>(mesh.colors), converted<std::array<float, 2>>(mesh.coordinates)};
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

MeshResult runMesher(Mesher& mesher, const MeshOptions& options, const Monitor& monitor, const Painter& paint) {
    if (!options.output.empty())
        requireUnitFits(options.output, options.unit);
    MesherOptions how{.object = options.object,
                      .resolution = options.resolution,
                      .normals = options.normals,
                      .tolerance = options.tolerance,
                      .colors = options.colors,
                      .paint = paint};
    how.normals |= !options.output.empty() && hasVertexNormals(meshFormatFor(options.output));
    how.colors |= !options.output.empty() && hasVertexColors(meshFormatFor(options.output));
    if (options.bounds)
        how.bounds =
            Aabb{std::bit_cast<glm::vec3>(options.bounds->low), std::bit_cast<glm::vec3>(options.bounds->high)};
    how.progress = [&](double done) { monitor.report({"Meshing", done}); };

    const Stopwatch stopwatch;
    const SceneMesh made = mesher.mesh(how);
    const double seconds = stopwatch.seconds();
    if (!options.output.empty())
        writeMesh(options.output, made.mesh, options.unit);
    sayNotes(made, monitor);

    const Aabb box = made.mesh.bounds();
    return {.mesh = toPublic(made.mesh),
            .volume = made.mesh.volume(),
            .area = made.mesh.area(),
            .bounds = {std::bit_cast<Float3>(box.low), std::bit_cast<Float3>(box.high)},
            .cellSize = made.cellSize,
            .tolerance = made.tolerance,
            .objects = made.objects,
            .specks = made.specks,
            .seconds = seconds};
}

MeshResult meshScene(const Engine& engine, const SceneSource& source, const MeshOptions& options,
                     const Monitor& monitor) {
    return guarded(monitor, [&] {
        requireMeshFile(options.output);
        Context& context = *EngineAccess::context(engine);
        Scene scene = loadScene(context.compiler(), source);
        requireNotAnInput(options.output, inputsOf(scene));
        if (options.time)
            scene.setTime(static_cast<float>(*options.time));
        Program program(context, std::move(scene));
        Mesher mesher(program);
        return runMesher(mesher, options, monitor);
    });
}

void writeMesh(const std::filesystem::path& file, const TriangleMesh& mesh, LengthUnit unit) {
    guarded([&] {
        const Mesh own = fromPublic(mesh);
        requireValid(own);
        writeMesh(file, own, unit);
    });
}

TriangleMesh readMesh(const std::filesystem::path& file) {
    return guarded([&] { return toPublic(MeshSources().mesh(file)->mesh); });
}

MeshInMemory::MeshInMemory(const TriangleMesh& mesh) {
    const std::shared_ptr<const HashedMesh> held = guarded([&] { return holdMesh(fromPublic(mesh)); });
    mesh_ = held;
    name_ = nameOfHeld(*held);
}

} // namespace isograd

#include "program/program.h"

#include "base/parallel.h"
#include "codegen/generate.h"
#include "program/bvh.h"
#include "program/contacts.h"
#include "program/emitter_table.h"
#include "program/needs.h"
#include "program/part_grids.h"
#include "program/stage.h"
#include "program/texels.h"

#include <glm/geometric.hpp>

#include <bit>

namespace isograd {
namespace {

/// The march's tolerance for each unit of a shape's size: about 16 times a float's rounding there.
constexpr float kRelativeTolerance = 2e-6F;
/// What it gains for each unit that the shape lies from its own origin: a float's step there.
constexpr float kRounding = 1.2e-7F;

uint32_t quadsOf(const Scene& scene) {
    return static_cast<uint32_t>(scene.parameters.size() / kWordsPerQuad);
}

size_t emitterCount(const Scene& scene) {
    const auto areaLights =
        std::ranges::count_if(scene.objects, [](const Object& object) { return object.emission.has_value(); });
    return scene.lights.size() + 1 + static_cast<size_t>(areaLights);
}

float findTypicalSize(const Scene& scene, std::span<const PlacedObject> objects) {
    std::vector<float> sizes;
    for (const PlacedObject& object : objects) {
        if (object.worldBox.isBounded() && largest(object.worldBox.size()) > 0)
            sizes.push_back(largest(object.worldBox.size()));
    }
    if (!sizes.empty()) {
        const auto median = sizes.begin() + static_cast<ptrdiff_t>((sizes.size() - 1) / 2);
        std::nth_element(sizes.begin(), median, sizes.end());
        return *median;
    }
    if (scene.camera.layout->field("position") == nullptr || scene.camera.layout->field("target") == nullptr)
        return 1;
    return glm::distance(scene.getFloat3(scene.camera, "position"), scene.getFloat3(scene.camera, "target")) / 4;
}

ObjectEntry describeObject(const Scene& scene, const Object& object, const PlacedObject& placed, float typicalSize,
                           bool isMesh) {
    const Transform& transform = placed.transform;
    const Aabb& box = placed.shape.box;
    const float size = box.isBounded() ? largest(box.size()) / 2 : typicalSize / largest(glm::abs(transform.scale));
    const float tolerance =
        kRelativeTolerance * size + (box.isBounded() ? kRounding * largest(glm::abs(box.center())) : 0);
    // A march must start outside the solid. A closed form needs no room, and without any, a ray that leaves a flat face
    // is already out of the box.
    const bool isMarched = !placed.shape.hasClosedForm || scene.render.intersection == Intersection::March;
    const Aabb padded = box.grown(isMarched ? 50 * tolerance : 0);
    return {.position = transform.position,
            .invScale = transform.isPlain() ? 1 / transform.scale.x : 0,
            .shapeType = object.shape.type,
            .shapeQuad = object.shape.quad,
            .tolerance = tolerance,
            .stepScale = 1 / placed.shape.slope,
            .low = padded.low,
            .high = padded.high,
            .rowX = transform.rotation[0] / transform.scale.x,
            .rowY = transform.rotation[1] / transform.scale.y,
            .rowZ = transform.rotation[2] / transform.scale.z,
            .placementQuad = object.placement.quad,
            .leastScale = smallest(glm::abs(transform.scale)),
            .flags = (placed.shape.hasSkins ? kHasSkins : 0U) | (isMesh ? kIsMesh : 0U),
            .materialType = object.material.type,
            .materialQuad = object.material.quad,
            .emissionType = object.emission ? object.emission->type : 0,
            .emissionQuad = object.emission ? object.emission->quad : 0,
            .size = size,
            .usualSlope = placed.shape.usualSlope};
}

} // namespace

Program::Program(Context& context, Scene scene, KernelSource source)
    : context_(context), scene_(std::move(scene)), generated_(generateModules(scene_)),
      source_(source ? std::move(source) : sceneKernels(context, scene_)),
      texels_(std::make_unique<Texels>(context.device(), scene_.images, scene_.tensors)),
      tensors_(context, scene_, texels_.get()), partGrids_(std::make_unique<PartGrids>(scene_, quadsOf(scene_))),
      parameters_(context.device(), (quadsOf(scene_) + partGrids_->quads() + kPaddingQuads) * sizeof(glm::vec4),
                  "the parameters"),
      header_(context.device(), sizeof(SceneHeader)),
      objectTable_(context.device(), scene_.objects.size() * sizeof(ObjectEntry), "the objects"),
      nodes_(context.device(),
             ((2 * scene_.objects.size() + 1) * kOctants +
              (scene_.hasMedia() ? mostContactNodes(scene_.objects.size()) : 0)) *
                 sizeof(BvhNode),
             "the objects' hierarchy"),
      emitters_(context.device(), emitterCount(scene_) * sizeof(EmitterEntry), "the lights") {
    boundsKernel_ = kernel("kernels.bounds");
    if (partGrids_->quads() > 0)
        partKernel_ = kernel("kernels.part_distances");
    if (scene_.isStaged && scene_.hasObject("floor")) {
        FieldProbe probe(context.device(), *boundsKernel_);
        arrangeStage(scene_, probe, [&] {
            refresh();
            Aabb subjects;
            for (const size_t index : scene_.chooseObjects({}, "show"))
                subjects = subjects.merged(objects_[index].worldBox);
            return subjects;
        });
    }
    refresh();
}

Program::~Program() = default;

void Program::refresh() {
    for (size_t i = 0; i < scene_.images.size(); ++i)
        scene_.tensors[scene_.images[i].tensor].shape = texels_->shape(i);
    parameters_.upload(scene_.parameters);
    tensors_.refresh(scene_);
    if (partKernel_)
        partGrids_->refresh(scene_, context_.device(), *partKernel_, parameters_);
    placeObjects();
    uploadTables();
}

bool Program::adopt(const Scene& scene) {
    const auto isSameImage = [&](const ImageUse& a, const ImageUse& b) {
        const TensorUse& texels = scene.tensors[a.tensor];
        return a.file == b.file && (!a.embedded || *a.embedded == *b.embedded) && a.linear == b.linear &&
               a.isEnvironment == b.isEnvironment && a.tensor == b.tensor &&
               (texels.isImageFile() || shapeOf(scene, texels) == scene_.tensors[b.tensor].shape);
    };
    if (scene.parameters.size() != scene_.parameters.size() || scene.objects.size() != scene_.objects.size() ||
        emitterCount(scene) != emitterCount(scene_) || scene.modules != scene_.modules ||
        scene.tensors.size() != scene_.tensors.size() || scene.meshes.size() != scene_.meshes.size() ||
        !std::ranges::equal(scene.images, scene_.images, isSameImage) || generateModules(scene) != generated_ ||
        !partGrids_->adopt(scene))
        return false;
    scene_ = scene;
    refresh();
    return true;
}

Kernel Program::kernel(const std::string& module, const std::string& entryPoint) const {
    CompileRequest request;
    request.module = module;
    request.entryPoint = entryPoint;
    return kernel(std::move(request));
}

Kernel Program::kernel(CompileRequest request) const {
    return leanKernel(std::move(request), needs() | kUsualNeeds);
}

Kernel Program::leanKernel(CompileRequest request, uint32_t needs) const {
    CompiledKernel compiled = source_(std::move(request));
    std::vector<uint32_t> whole = leanCode(compiled.spirv, kAllSceneNeeds, context_.device().info());
    compiled.spirv = leanCode(compiled.spirv, needs, context_.device().info());
    Kernel kernel(context_, std::move(compiled));
    if (whole != kernel.compiled().spirv)
        kernel.setFallback(std::move(whole), [now = needs_, needs] { return (*now & ~needs) != 0; });
    kernel.bind("parameters", parameters_, IfMissing::Ignore)
        .bind("sceneHeader", header_, IfMissing::Ignore)
        .bind("objects", objectTable_, IfMissing::Ignore)
        .bind("nodes", nodes_, IfMissing::Ignore)
        .bind("emitters", emitters_, IfMissing::Ignore);
    texels_->bind(kernel);
    tensors_.bind(kernel);
    return kernel;
}

std::vector<Kernel> Program::leanKernels(const std::vector<CompileRequest>& requests, uint32_t needs) const {
    std::vector<std::optional<Kernel>> made(requests.size());
    parallelFor<OnCancel::Finish>(requests.size(), 1, [&](size_t i) { made[i] = leanKernel(requests[i], needs); });
    std::vector<Kernel> kernels;
    kernels.reserve(made.size());
    for (std::optional<Kernel>& kernel : made)
        kernels.push_back(std::move(*kernel));
    return kernels;
}

Aabb Program::bounds() const {
    Aabb all;
    for (const PlacedObject& object : objects_) {
        if (object.worldBox.isBounded())
            all = all.merged(object.worldBox);
    }
    return all;
}

void Program::placeObjects() {
    std::unordered_map<uint64_t, ShapeBounds> known;
    std::vector<uint64_t> keys;
    std::vector<uint64_t> missingKeys;
    std::vector<ShapeToBound> missing;
    std::vector<bool> steepTypes;
    std::vector<bool> shaderTypes;
    for (const Layout* type : scene_.shapeTypes) {
        steepTypes.push_back(scene_.mayBeSteep(*type));
        shaderTypes.push_back(scene_.isShader(*type));
    }
    for (const Object& object : scene_.objects) {
        const ShapeToBound shape{object.shape, scene_.getFloat(object.placement, "slope"), object.emission.has_value(),
                                 steepTypes[object.shape.type], shaderTypes[object.shape.type]};
        const uint64_t key = scene_.hash(object.shape) + uint64_t{2} * std::bit_cast<uint32_t>(shape.slope) +
                             (shape.isAreaLight ? 1 : 0);
        keys.push_back(key);
        if (const auto before = knownBounds_.find(key); before != knownBounds_.end()) {
            known.insert(*before);
        } else if (known.try_emplace(key).second) {
            missingKeys.push_back(key);
            missing.push_back(shape);
        }
    }
    const std::vector<ShapeBounds> found = findShapeBounds(context_.device(), *boundsKernel_, missing);
    for (size_t i = 0; i < found.size(); ++i)
        known[missingKeys[i]] = found[i];
    knownBounds_ = std::move(known);

    objects_.clear();
    for (size_t i = 0; i < keys.size(); ++i) {
        const Transform transform = Transform::of(scene_, scene_.objects[i]);
        const ShapeBounds& shape = knownBounds_.at(keys[i]);
        objects_.push_back({transform, shape, transform.worldFromObject(shape.box)});
    }
    typicalSize_ = findTypicalSize(scene_, objects_);
}

void Program::uploadTables() {
    std::vector<ObjectEntry> entries;
    std::vector<Aabb> boxes;
    std::vector<bool> meshTypes;
    for (const Layout* type : scene_.shapeTypes)
        meshTypes.push_back(scene_.isMesh(*type));
    for (size_t i = 0; i < objects_.size(); ++i) {
        const ObjectEntry& entry = entries.emplace_back(describeObject(
            scene_, scene_.objects[i], objects_[i], typicalSize_, meshTypes[scene_.objects[i].shape.type]));
        const Aabb box = objects_[i].transform.worldFromObject(Aabb{entry.low, entry.high});
        boxes.push_back(objects_[i].worldBox.isEmpty() ? Aabb{} : box.grown(margin_));
    }
    std::vector<BvhNode> nodes = buildBvh(boxes);
    const auto nodeCount = static_cast<uint32_t>(nodes.size() / kOctants);
    if (scene_.hasMedia())
        findContacts(scene_, objects_, boxes, entries, nodes);
    const std::vector<EmitterEntry> emitters = buildEmitterTable(scene_, objects_, margin_);
    for (size_t i = 0; i < emitters.size(); ++i) {
        if (emitters[i].object != kNoObject)
            entries[static_cast<size_t>(emitters[i].object)].emitter = static_cast<int32_t>(i);
    }
    *needs_ = findNeeds(scene_, entries);
    photonRoutes_ = findPhotonRoutes(scene_, objects_, bounds(), typicalSize_, entries);
    const SceneHeader header{.nodeCount = nodeCount,
                             .environmentQuad = scene_.environment.quad,
                             .lightCount = static_cast<uint32_t>(scene_.lights.size()),
                             .emitterCount = static_cast<uint32_t>(emitters.size()),
                             .typicalSize = typicalSize_,
                             .fog = scene_.render.fog,
                             .isUnlit = scene_.lights.empty() && !scene_.hasEnvironment ? 1U : 0U};
    header_.upload(std::span(&header, 1));
    objectTable_.upload(entries);
    nodes_.upload(nodes);
    emitters_.upload(emitters);
}

} // namespace isograd

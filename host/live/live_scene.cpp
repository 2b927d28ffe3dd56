#include "live/live_scene.h"

#include "codegen/generate.h"
#include "io/origin.h"
#include "live/camera_pose.h"

#include <glm/trigonometric.hpp>

#include <cmath>

namespace isograd {
namespace {

Scene posed(Scene scene, const ScenePose& pose) {
    scene.setTime(pose.time);
    const std::optional<CameraPose> own = cameraPoseOf(scene);
    if (pose.eye && own && own->isOrthographic == pose.eye->isOrthographic)
        for (const auto& [path, numbers] : cameraFieldsOf(*pose.eye))
            scene.set(path, numbers);
    const float excess = static_cast<float>(scene.render.width) / static_cast<float>(scene.render.height) / pose.aspect;
    if (own && pose.aspect > 0 && excess > 1 && scene.camera.layout->field("fov") != nullptr) {
        const Value fov = scene.find("camera.fov");
        const float wider = glm::degrees(2 * std::atan(excess * std::tan(glm::radians(scene.get(fov)[0]) / 2)));
        scene.set(fov, {std::min(wider, fov.limits ? fov.limits->high : wider)});
    }
    return scene;
}

} // namespace

LiveScene::LiveScene(Context& context, std::vector<Scene> scenes, uint32_t extras) : extras_(extras) {
    const Haste haste = has(kSteady) ? Haste::ManyPictures : Haste::FirstPicture;
    for (Scene& scene : scenes) {
        Strip& strip = strips_.emplace_back();
        const KernelSource kernels = sceneKernels(context, scene);
        PreparedIntegrator integrator(context, scene, kernels, haste);
        strip.program = std::make_unique<Program>(context, scene, kernels);
        strip.scene = std::move(scene);
        if (has(kGBuffer))
            strip.gbuffer = std::make_unique<GBuffer>(*strip.program);
        if (has(kDenoiser | kGBuffer)) {
            strip.history = std::make_unique<LightHistory>(*strip.program);
            strip.denoiser = std::make_unique<Denoiser>(*strip.program, *strip.history);
        }
        if (has(kSlice))
            strip.slice = std::make_unique<DistanceSlice>(*strip.program);
        if (has(kGround) && strips_.size() == 1)
            strip.ground = std::make_unique<GroundProbe>(*strip.program);
        integrator.wait();
        strip.renderer = std::make_unique<Renderer>(*strip.program, haste);
    }
}

bool LiveScene::holds(const std::vector<Scene>& scenes) const {
    return std::ranges::equal(scenes, strips_, [](const Scene& scene, const Strip& strip) {
        const Scene& own = strip.scene;
        return scene.origin->text == own.origin->text && scene.parameters == own.parameters &&
               std::ranges::equal(scene.tensors, own.tensors, {}, &TensorUse::hashOfGiven, &TensorUse::hashOfGiven) &&
               scene.render.integrator == own.render.integrator && generateModules(scene) == generateModules(own);
    });
}

bool LiveScene::adopt(std::vector<Scene> scenes, const ScenePose& pose) {
    if (scenes.size() != strips_.size())
        return false;
    for (size_t i = 0; i < scenes.size(); ++i) {
        Strip& strip = strips_[i];
        if (scenes[i].render.integrator != strip.scene.render.integrator ||
            !strip.program->adopt(posed(scenes[i], pose)))
            return false;
        strip.scene = std::move(scenes[i]);
    }
    return true;
}

void LiveScene::setPose(const ScenePose& pose) {
    for (const Strip& strip : strips_) {
        strip.program->edit() = posed(strip.scene, pose);
        strip.program->refresh();
    }
}

std::optional<size_t> LiveScene::objectIndex(const std::string& name) const {
    const std::vector<Object>& objects = program().scene().objects;
    const auto found = std::ranges::find(objects, name, &Object::name);
    return found != objects.end() ? std::optional<size_t>(found - objects.begin()) : std::nullopt;
}

} // namespace isograd

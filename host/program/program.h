#pragma once

#include "program/casters.h"
#include "program/device_tensors.h"
#include "program/kernel.h"
#include "program/kernel_source.h"
#include "program/placed_object.h"
#include "scene/scene.h"

#include <map>
#include <memory>
#include <unordered_map>

namespace isograd {

class PartGrids;

/// A scene made ready for the device: its generated Slang, its numbers, and the tables that follow from them.
///
///     Program program(context, loadScene(context.compiler(), {"ball.toml"}));
///     Kernel kernel = program.kernel("kernels.gbuffer");
///     program.edit().set("objects.ball.shape.radius", {0.7F});
///     program.refresh();    // The kernel now sees the new radius. Nothing was compiled.
class Program {
public:
    /// Its kernels come from `source`, or else from `sceneKernels`.
    Program(Context& context, Scene scene, KernelSource source = {});
    ~Program();

    Context& context() const { return context_; }
    const Scene& scene() const { return scene_; }

    /// For changing numbers, and settings that kernels do not depend on. Call `refresh` afterwards.
    Scene& edit() { return scene_; }

    /// Sends the numbers to the device and renews the bounds, the hierarchy and the light tables.
    void refresh();

    /// Takes another scene in this one's place, if that needs the same kernels and buffers, and tells whether it did.
    /// It cannot tell whether a module or an image file has changed on disk.
    bool adopt(const Scene& scene);

    DeviceTensors& tensors() { return tensors_; }
    /// For kernels that ask an opaque mesh for its distances; see `DeviceMeshes`.
    void requireSolids() { tensors_.meshes().requireSolids(scene_); }
    /// Makes the next refresh measure the shapes anew, after a kernel has changed a tensor.
    void forgetBounds() { knownBounds_.clear(); }

    /// Gives every box in the world this margin, for rays that look for near misses. It holds from the next refresh.
    void setMargin(float margin) { margin_ = margin; }

    /// Compiles an entry point of a module under slang/, with the scene's buffers bound for good.
    Kernel kernel(const std::string& module, const std::string& entryPoint = {}) const;
    /// The same for any request; the scene's modules are added to it.
    Kernel kernel(CompileRequest request) const;
    /// One that is faster while the scene has no other `needs` than these.
    Kernel leanKernel(CompileRequest request, uint32_t needs) const;
    /// Several, which are made side by side.
    std::vector<Kernel> leanKernels(const std::vector<CompileRequest>& requests, uint32_t needs) const;

    /// In the order of the scene's objects.
    const std::vector<PlacedObject>& objects() const { return objects_; }
    /// The box of all objects that are not endless.
    Aabb bounds() const;
    /// The size of a typical object, or else the camera's distance: the scene's own unit of length.
    float typicalSize() const { return typicalSize_; }
    /// Bits of `Needs`.
    uint32_t needs() const { return *needs_; }
    const PhotonRoutes& photonRoutes() const { return photonRoutes_; }

private:
    void placeObjects();
    void uploadTables();

    Context& context_;
    Scene scene_;
    std::map<std::string, std::string> generated_;
    KernelSource source_;
    float margin_ = 0;

    std::vector<PlacedObject> objects_;
    float typicalSize_ = 1;
    PhotonRoutes photonRoutes_;
    /// Kernels watch it.
    std::shared_ptr<uint32_t> needs_ = std::make_shared<uint32_t>();
    /// By a hash of the shape, so that a refresh bounds only those that have changed, and equal ones once.
    std::unordered_map<uint64_t, ShapeBounds> knownBounds_;

    std::unique_ptr<Texels> texels_;
    DeviceTensors tensors_;
    std::unique_ptr<PartGrids> partGrids_;
    Buffer parameters_;
    Buffer header_;
    Buffer objectTable_;
    Buffer nodes_;
    Buffer emitters_;
    std::optional<Kernel> boundsKernel_;
    std::optional<Kernel> partKernel_;
};

} // namespace isograd

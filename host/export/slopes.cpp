#include "export/slopes.h"

#include "program/program.h"
#include "scene/path.h"

namespace isograd {

bool hasUnknownSlopes(const Scene& scene) {
    return std::ranges::any_of(scene.objects, [&](const Object& object) {
        return scene.getFloat(object.placement, "slope") == 0 && scene.mayBeSteep(*object.shape.layout);
    });
}

void measureSlopes(Context& context, Scene& scene) {
    const Program program(context, scene);
    for (size_t i = 0; i < scene.objects.size(); ++i)
        scene.set(joinPath("objects", scene.objects[i].name) + ".slope", {program.objects()[i].shape.slope});
}

} // namespace isograd

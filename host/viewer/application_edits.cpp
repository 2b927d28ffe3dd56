// What the user does to the scene and the selection.

#include "viewer/application.h"

#include <algorithm>

namespace isograd {
namespace {

/// The first place to the right of `start` where a cube of this size touches no object.
glm::vec3 freePlace(const Program& program, glm::vec3 start, glm::vec3 right, float size) {
    const auto isTaken = [&](glm::vec3 place) {
        return std::ranges::any_of(program.objects(), [&](const PlacedObject& object) {
            const Aabb box = object.worldBox.grown(size / 2);
            // What is much larger is a floor or a room.
            return object.worldBox.isBounded() && largest(object.worldBox.size()) < 4 * size &&
                   glm::clamp(place, box.low, box.high) == place;
        });
    };
    constexpr int kTries = 8;
    for (int i = 0; i < kTries; ++i)
        if (const glm::vec3 place = start + 0.6F * size * static_cast<float>(i) * right; !isTaken(place))
            return place;
    return start;
}

glm::vec3 tidyPoint(glm::vec3 point, float step) {
    return {tidy(point.x, step), tidy(point.y, step), tidy(point.z, step)};
}

} // namespace

void Application::select(const Item& item) {
    if (item != selection && !item.table.empty())
        report_("selected " + item.path());
    selection = item;
    pickedPoint_.reset();
}

void Application::frameSelection() {
    std::optional<OrbitCamera> framed = eye();
    if (!framed)
        return;
    const Program& program = updater_->live()->program();
    const std::optional<size_t> object =
        selection.isObject() ? updater_->live()->objectIndex(selection.name) : std::nullopt;
    const bool isBounded = object && program.objects()[*object].worldBox.isBounded();
    framed->fit(isBounded ? program.objects()[*object].worldBox : program.bounds(), aspect_);
    settings.eye = framed;
}

void Application::drop(size_t object) {
    const float clearance = updater_->live()->strips().front().ground->clearance(object);
    const std::string path = selection.path() + ".position.y";
    const float size = largest(updater_->live()->program().objects()[object].worldBox.size());
    editor()->drag(path, {tidy(editor()->scene().get(path)[0] - clearance, 1e-3F * size)});
    editor()->commit();
    tell("dropped " + selection.name);
}

void Application::addShape(const std::string& shape) {
    glm::vec3 position(0);
    float scale = 1;
    if (const std::optional<OrbitCamera> seen = eye()) {
        // Shapes are about one unit across unless they are told otherwise.
        if (seen->halfHeight < 0.4F || seen->halfHeight > 10)
            scale = tidy(seen->halfHeight / 2, seen->halfHeight / 2);
        position = tidyPoint(freePlace(updater_->live()->program(), seen->target, seen->frame()[0], scale), scale / 10);
    }
    select(addObject(*editor(), shape, position, scale));
    tell("added " + selection.name);
}

void Application::duplicateSelection() {
    glm::vec3 offset(0);
    const LiveScene* live = updater_->live();
    if (const std::optional<size_t> object = live != nullptr ? live->objectIndex(selection.name) : std::nullopt)
        if (const Aabb& box = live->program().objects()[*object].worldBox; box.isBounded())
            offset.x = tidy(1.1F * box.size().x, box.size().x / 10);
    select(duplicate(*editor(), selection, offset));
    tell("added " + selection.name);
}

void Application::keepView() {
    for (auto [field, numbers] : settings.eye->fields()) {
        for (float& number : numbers)
            number = tidy(number, settings.eye->halfHeight / 500);
        editor()->drag("camera." + field, numbers);
    }
    editor()->commit();
    settings.eye.reset();
}

void Application::startOrPauseFit() {
    showsFit = showsPanel = true;
    if (FitRun* run = fitting.run())
        run->setPaused(!run->state().isPaused);
    else
        fitting.start(editor()->scene());
}

} // namespace isograd

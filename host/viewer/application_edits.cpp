// What the user does to the scene and the selection.

#include "viewer/application.h"
#include "viewer/model/helpers.h"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

namespace isograd {
namespace {

float longestSide(const BoundingBox& box) {
    return std::max({box.high[0] - box.low[0], box.high[1] - box.low[1], box.high[2] - box.low[2]});
}

/// The first place to the right of `start` where a cube of this size touches no box.
glm::vec3 freePlace(const std::vector<BoundingBox>& boxes, glm::vec3 start, glm::vec3 right, float size) {
    const auto isTaken = [&](glm::vec3 place) {
        return std::ranges::any_of(boxes, [&](const BoundingBox& box) {
            const glm::vec3 nearest = glm::clamp(place, glm::make_vec3(box.low.data()) - size / 2,
                                                 glm::make_vec3(box.high.data()) + size / 2);
            // What is much larger is a floor or a room.
            return longestSide(box) < 4 * size && nearest == place;
        });
    };
    constexpr int kTries = 8;
    for (int i = 0; i < kTries; ++i)
        if (const glm::vec3 place = start + 0.6F * size * static_cast<float>(i) * right; !isTaken(place))
            return place;
    return start;
}

Float3 tidyPoint(glm::vec3 point, float step) {
    return {tidy(point.x, step), tidy(point.y, step), tidy(point.z, step)};
}

} // namespace

void Application::select(const SceneItem& item) {
    if (item != selection && !item.table.empty())
        report_("selected " + pathOf(item));
    selection = item;
    pickedPoint_.reset();
}

std::optional<BoundingBox> Application::selectionBounds() const {
    return selection.isObject() ? view_.bounds(selection.name) : std::nullopt;
}

void Application::frameSelection() {
    std::optional<OrbitCamera> framed = eye();
    const std::optional<BoundingBox> box = selectionBounds() ? selectionBounds() : view_.bounds();
    if (!framed || !box)
        return;
    framed->fit(*box, aspect_);
    settings.eye = framed->pose();
}

void Application::dropIfReady() {
    isDropWanted_ = false; // For an object that cannot be dropped.
    const std::optional<float> clearance = view_.clearance(selection.name);
    const std::optional<BoundingBox> box = selectionBounds();
    isDropWanted_ = !clearance;
    if (!clearance || !box)
        return;
    const std::string path = pathOf(selection) + ".position.y";
    editor()->drag(path, {tidy(editor()->property(path).numbers[0] - *clearance, 1e-3F * longestSide(*box))});
    editor()->commit();
    tell("dropped " + selection.name);
}

void Application::addShape(const std::string& shape) {
    Float3 position{};
    float scale = 1;
    if (const std::optional<OrbitCamera> seen = eye()) {
        // Shapes are about one unit across unless they are told otherwise.
        if (seen->halfHeight < 0.4F || seen->halfHeight > 10)
            scale = tidy(seen->halfHeight / 2, seen->halfHeight / 2);
        position = tidyPoint(freePlace(view_.objectBounds(), seen->target, seen->frame()[0], scale), scale / 10);
    }
    select(editor()->addObject(shape, position, scale));
    tell("added " + selection.name);
}

void Application::duplicateSelection() {
    const BoundingBox box = selectionBounds().value_or(BoundingBox{});
    const float width = box.high[0] - box.low[0];
    select(editor()->duplicate(selection, {tidy(1.1F * width, width / 10), 0, 0}));
    tell("added " + selection.name);
}

void Application::keepView() {
    const OrbitCamera seen = OrbitCamera::of(*settings.eye);
    const float step = seen.halfHeight / 500;
    editor()->setCamera({.position = tidyPoint(seen.position, step),
                         .target = tidyPoint(seen.target, step),
                         .halfHeight = tidy(2 * seen.halfHeight, step) / 2,
                         .isOrthographic = seen.isOrthographic});
    settings.eye.reset();
}

void Application::startOrPauseFit() {
    showsFit = showsPanel = true;
    if (FitRun* run = fitting.run())
        run->setPaused(!run->status().isPaused);
    else
        fitting.start(*editor());
}

} // namespace isograd

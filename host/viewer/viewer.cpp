#include "viewer/viewer.h"

#include "base/error.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/picture_pane.h"
#include "viewer/panels/widgets.h"
#include "viewer/window/input.h"
#include "viewer/window/presenter.h"

#include <fmt/core.h>

#include <utility>

namespace isograd {
namespace {

/// How often an idle window looks at its files and threads.
constexpr double kPollSeconds = 0.03;
/// How often it redraws a clock or a notice.
constexpr double kTickSeconds = 1;
/// For this long after input, more is expected.
constexpr double kBusySeconds = 0.4;
/// Dear ImGui takes this many frames to settle after input.
constexpr int kSettlingFrames = 3;

void drawSidePanel(Desk& desk) {
    const bool hasFit = desk.editor()->scene().fit.has_value();
    if (hasFit) {
        if (toggleButton("   Scene   ", !desk.showsFit))
            desk.showsFit = false;
        ImGui::SameLine(0, em(0.15F));
        if (toggleButton("   Fit   ", desk.showsFit, "The scene beside the pictures that it is to match"))
            desk.showsFit = true;
        ImGui::Separator();
    }
    if (hasFit && desk.showsFit) {
        drawFitPanel(desk);
        return;
    }
    if (!desk.canEdit())
        paragraph("Keep or undo the fit to edit again.", kSelectionColor);
    drawOutliner(desk);
    ImGui::Separator();
    ImGui::BeginChild("inspector");
    ImGui::BeginDisabled(!desk.canEdit());
    drawInspector(desk);
    ImGui::EndDisabled();
    ImGui::EndChild();
}

/// Draws the bars and the panel around the edges, and returns what they leave for the picture.
Rectangle drawFrame(Desk& desk, const std::vector<Action>& actions) {
    const float barHeight = ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y;
    const float top = drawMenuBar(desk, actions);
    const glm::vec2 whole = toGlm(ImGui::GetIO().DisplaySize);
    beginPane("toolbar", {{0, top}, {whole.x, barHeight}});
    drawToolbar(desk);
    ImGui::End();

    Rectangle rest{{0, top + barHeight}, {whole.x, whole.y - top - barHeight}};
    if (desk.showsPanel && desk.editor() != nullptr) {
        const float width = std::floor(std::min(em(23), 0.45F * whole.x));
        rest.size.x -= width;
        beginPane("panel", {{rest.size.x, rest.corner.y}, {width, rest.size.y}});
        drawSidePanel(desk);
        ImGui::End();
    }
    if (desk.duration() > 0) {
        rest.size.y -= barHeight;
        beginPane("timeline", {{0, rest.corner.y + rest.size.y}, {rest.size.x, barHeight}});
        drawTimeline(desk);
        ImGui::End();
    }
    rest.size = glm::max(rest.size, 1.0F);
    return rest;
}

void takeRequests(Window& window, Desk& desk) {
    if (window.takeCloseRequest())
        desk.later([&desk] { desk.leave([&desk] { desk.isQuitting = true; }); });
    if (const std::optional<std::filesystem::path> file = window.takeDroppedFile())
        desk.later([&desk, file] { desk.leave([&desk, file] { desk.open(*file, false); }); });
}

void loop(Window& window, Presenter& presenter, Desk& desk) {
    PicturePane picture(desk.context());
    Dialogs dialogs;
    Stopwatch sinceFrame;
    Stopwatch sinceInput;
    bool isUserBusy = false;
    bool isTicking = false;
    for (int framesOwed = 1; !desk.isQuitting;) {
        const bool hasInput = window.wait(framesOwed > 0 ? 0 : kPollSeconds);
        if (desk.poll() || hasInput)
            framesOwed = kSettlingFrames;
        if (hasInput)
            sinceInput.restart();
        const bool wasUserBusy = std::exchange(isUserBusy, sinceInput.seconds() < kBusySeconds);
        if (framesOwed == 0 && isUserBusy == wasUserBusy && !(isTicking && sinceFrame.seconds() > kTickSeconds))
            continue;

        sinceFrame.restart();
        takeRequests(window, desk);
        presenter.beginFrame();
        const std::vector<Action> actions = actionsOf(desk);
        runShortcuts(desk, actions);
        const Rectangle pane = drawFrame(desk, actions);
        dialogs.draw(desk, actions);
        const bool isRendering = picture.draw(desk, pane, isUserBusy);
        window.setTitle(fmt::format("{}{} - isograd", desk.workspace().hasUnsavedEdits() ? "*" : "",
                                    desk.workspace().file().filename().string()));
        // A key that is held repeats in a text field.
        const bool wantsMore = isRendering || isKeyDown(GLFW_KEY_BACKSPACE);
        const bool isPresented = presenter.endFrame(picture.layers());
        framesOwed = isPresented ? std::max(framesOwed - 1, wantsMore ? 1 : 0) : 0;
        isTicking = !isPresented || desk.busySeconds() || !desk.notice().empty();
    }
}

/// Writes unsaved edits to a new file, and returns the end of a message that says where.
std::string rescueEdits(Desk& desk) {
    if (!desk.workspace().hasUnsavedEdits())
        return {};
    const std::filesystem::path scene = desk.workspace().file();
    const std::filesystem::path folder = desk.workspace().isPreset() ? "" : scene.parent_path();
    std::filesystem::path file;
    for (int number = 1; file.empty() || std::filesystem::exists(file); ++number)
        file = folder / fmt::format("{}-unsaved-{}.toml", scene.stem().string(), number);
    desk.editor()->save(file);
    return "; your edits are in " + file.string();
}

} // namespace

void runViewer(Window& window, Context& context, const SceneSource& source, const std::string& entryPoint,
               const Report& report) {
    Presenter presenter(window, context.device());
    Desk desk(context, source, entryPoint, report);
    try {
        loop(window, presenter, desk);
    } catch (const std::exception& error) {
        throw SystemError(error.what() + rescueEdits(desk));
    }
}

} // namespace isograd

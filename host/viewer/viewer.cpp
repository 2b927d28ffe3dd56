#include "viewer/viewer.h"

#include "isograd/error.h"
#include "viewer/model/helpers.h"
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
/// While a compilation may end at any moment.
constexpr double kEagerPollSeconds = 0.004;
/// How often it redraws a clock or a notice.
constexpr double kTickSeconds = 1;
/// For this long after input, more is expected.
constexpr double kBusySeconds = 0.4;
/// Dear ImGui takes this many frames to settle after input.
constexpr int kSettlingFrames = 3;
constexpr int kMaxWindowSide = 16'384;

void drawSidePanel(Application& app) {
    const bool hasFit = app.editor()->outline().hasFit;
    if (hasFit) {
        if (toggleButton("   Scene   ", !app.showsFit))
            app.showsFit = false;
        ImGui::SameLine(0, em(0.15F));
        if (toggleButton("   Fit   ", app.showsFit, "The scene beside the pictures that it is to match"))
            app.showsFit = true;
        ImGui::Separator();
    }
    if (hasFit && app.showsFit) {
        drawFitPanel(app);
        return;
    }
    if (!app.canEdit())
        paragraph("Keep or undo the fit to edit again.", kSelectionColor);
    drawOutliner(app);
    ImGui::Separator();
    ImGui::BeginChild("inspector");
    ImGui::BeginDisabled(!app.canEdit());
    drawInspector(app);
    ImGui::EndDisabled();
    ImGui::EndChild();
}

/// Draws the bars and the panel around the edges, and returns what they leave for the picture.
Rectangle drawFrame(Application& app, const std::vector<Action>& actions) {
    const float barHeight = ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y;
    const float top = drawMenuBar(app, actions);
    const glm::vec2 whole = toGlm(ImGui::GetIO().DisplaySize);
    beginPane("toolbar", {{0, top}, {whole.x, barHeight}});
    drawToolbar(app);
    ImGui::End();

    Rectangle rest{{0, top + barHeight}, {whole.x, whole.y - top - barHeight}};
    if (app.showsPanel && app.editor() != nullptr) {
        const float width = std::floor(std::min(em(23), 0.45F * whole.x));
        rest.size.x -= width;
        beginPane("panel", {{rest.size.x, rest.corner.y}, {width, rest.size.y}});
        drawSidePanel(app);
        ImGui::End();
    }
    if (app.duration() > 0) {
        rest.size.y -= barHeight;
        beginPane("timeline", {{0, rest.corner.y + rest.size.y}, {rest.size.x, barHeight}});
        drawTimeline(app);
        ImGui::End();
    }
    rest.size = glm::max(rest.size, 1.0F);
    return rest;
}

void takeRequests(Window& window, Application& app) {
    if (window.takeCloseRequest())
        app.later([&app] { app.leave([&app] { app.isQuitting = true; }); });
    if (const std::optional<std::filesystem::path> file = window.takeDroppedFile())
        app.later([&app, file] { app.leave([&app, file] { app.open(*file, false); }); });
}

void loop(Window& window, Presenter& presenter, Application& app) {
    PicturePane picture;
    Dialogs dialogs;
    double lastFrame = clockSeconds();
    double lastInput = lastFrame;
    bool isUserBusy = false;
    bool isTicking = false;
    for (int framesOwed = 1; !app.isQuitting;) {
        const double pollSeconds = app.view().busySeconds() ? kEagerPollSeconds : kPollSeconds;
        const bool hasInput = window.wait(framesOwed > 0 ? 0 : pollSeconds);
        if (app.poll() || hasInput)
            framesOwed = kSettlingFrames;
        const double now = clockSeconds();
        if (hasInput)
            lastInput = now;
        const bool wasUserBusy = std::exchange(isUserBusy, now - lastInput < kBusySeconds);
        if (framesOwed == 0 && isUserBusy == wasUserBusy && !(isTicking && now - lastFrame > kTickSeconds))
            continue;

        lastFrame = now;
        takeRequests(window, app);
        presenter.beginFrame();
        const std::vector<Action> actions = actionsOf(app);
        runShortcuts(app, actions);
        const Rectangle pane = drawFrame(app, actions);
        dialogs.draw(app, actions);
        const bool isRendering = picture.draw(app, pane, isUserBusy);
        window.setTitle(fmt::format("{}{} - isograd", app.files().hasUnsavedEdits ? "*" : "",
                                    app.files().file.filename().string()));
        // A key that is held repeats in a text field.
        const bool wantsMore = isRendering || isKeyDown(GLFW_KEY_BACKSPACE);
        const bool isPresented = presenter.endFrame(picture.layers());
        framesOwed = isPresented ? std::max(framesOwed - 1, wantsMore ? 1 : 0) : 0;
        isTicking = !isPresented || app.view().busySeconds() || !app.notice().empty();
    }
}

/// Writes unsaved edits to a new file, and returns the end of a message that says where.
std::string rescueEdits(Application& app) {
    if (!app.files().hasUnsavedEdits)
        return {};
    const std::filesystem::path scene = app.files().file;
    const std::filesystem::path folder = app.files().isPreset ? "" : scene.parent_path();
    std::filesystem::path file;
    for (int number = 1; file.empty() || std::filesystem::exists(file); ++number)
        file = folder / fmt::format("{}-unsaved-{}.toml", scene.stem().string(), number);
    app.editor()->save(file);
    return "; your edits are in " + file.string();
}

} // namespace

void runViewer(const ViewerOptions& options) {
    const auto [width, height] = options.windowSize;
    if (std::max(width, height) > kMaxWindowSide)
        throw InputError(
            fmt::format("a window of {}x{} pixels is too large; a side is at most {}", width, height, kMaxWindowSide));
    // A name that is neither a file nor a type is refused before a window opens.
    if (std::error_code error; !std::filesystem::is_regular_file(options.source.file, error))
        SceneEditor(Engine({.opensDeviceLazily = true}), options.source);
    Window window({width, height});
    const Engine engine({.device = options.device, .windowExtensions = window.vulkanExtensions()});
    options.onDeviceOpened(engine.device());
    Presenter presenter(window, engine);
    Application app(engine, options.source, options.entryPoint, options.report);
    try {
        loop(window, presenter, app);
    } catch (const std::exception& error) {
        throw SystemError(error.what() + rescueEdits(app));
    }
}

} // namespace isograd

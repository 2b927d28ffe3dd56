#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace isograd {
namespace {

namespace fs = std::filesystem;

void drawExamples(Application& app) {
    if (!ImGui::BeginMenu("Examples"))
        return;
    std::set<fs::path> files;
    std::error_code error;
    const fs::path folder = examplesFolder();
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, error))
        if (entry.path().extension() == ".toml" && entry.path().filename() != "pyproject.toml")
            files.insert(entry.path());
    for (const fs::path& file : files)
        if (ImGui::MenuItem(file.lexically_relative(folder).replace_extension().c_str()))
            app.later([&app, file] { app.leave([&app, file] { app.open(file, true); }); });
    ImGui::EndMenu();
}

void drawMenu(Application& app, const char* name, const std::vector<Action>& actions) {
    if (!ImGui::BeginMenu(name))
        return;
    for (const Action& action : actions) {
        if (action.menu != name)
            continue;
        if (action.startsGroup)
            ImGui::Separator();
        if (ImGui::MenuItem(action.label.c_str(), action.shortcut.c_str(), action.isChecked, action.isEnabled))
            app.later(action.run);
    }
    ImGui::EndMenu();
}

void joinButtons() {
    ImGui::SameLine(0, em(0.15F));
}

void separateGroups() {
    ImGui::SameLine(0, em(0.9F));
}

float lastSliderWidth() {
    return std::clamp(ImGui::GetContentRegionAvail().x, em(4), em(10));
}

void drawTools(Application& app) {
    const auto tool = [&](const char* label, Tool which, const char* key) {
        if (toggleButton(label, app.tool == which, fmt::format("Drag a handle; Ctrl snaps ({})", key)))
            app.tool = which;
    };
    ImGui::BeginDisabled(!app.canEdit());
    tool("Move", Tool::Move, "W");
    joinButtons();
    tool("Rotate", Tool::Rotate, "E");
    joinButtons();
    tool("Scale", Tool::Scale, "R");
    ImGui::EndDisabled();
}

void drawRendering(Application& app) {
    ViewSettings& settings = app.settings;
    const bool isPath = app.integrator() == Integrator::Path;
    if (toggleButton("Preview", !isPath, "Quick, and without noise (P)"))
        settings.integrator = Integrator::Preview;
    joinButtons();
    if (toggleButton("Path trace", isPath, "Gathers samples while nothing moves (P)"))
        settings.integrator = Integrator::Path;
    separateGroups();

    ImGui::SetNextItemWidth(em(8.6F));
    if (ImGui::BeginCombo("##samples", fmt::format("{} spp/frame", settings.samplesPerFrame).c_str(),
                          ImGuiComboFlags_HeightLarge)) {
        for (uint32_t key = 1, samples = 1; key <= kSampleKeys; ++key, samples *= 2)
            if (ImGui::MenuItem(std::to_string(samples).c_str(), std::to_string(key).c_str()))
                settings.samplesPerFrame = samples;
        ImGui::EndCombo();
    }
    tooltip("Samples for each pixel in each frame (1 to 9)");
    ImGui::SameLine();
    ImGui::BeginDisabled(!isPath);
    settings.denoises ^= toggleButton("Denoise", settings.denoises && isPath, "Filters the path tracer's noise (D)");
    ImGui::EndDisabled();
    separateGroups();

    auto channel = static_cast<int>(settings.channel);
    ImGui::SetNextItemWidth(em(8.6F));
    ImGui::Combo("##channel", &channel, kChannelNames.data(), kChannelNames.size());
    tooltip("What the picture shows (V)");
    settings.channel = static_cast<ViewChannel>(channel);
}

void drawSlice(Slice& slice) {
    for (int axis = 0; axis < 3; ++axis) {
        if (toggleButton(std::array{"X", "Y", "Z"}[axis], slice.axis == axis, "The axis to cut across"))
            slice.axis = axis;
        joinButtons();
    }
    ImGui::SetNextItemWidth(lastSliderWidth());
    ImGui::SliderFloat("##offset", &slice.offset, -1, 1, "offset %+.2f");
    tooltip("Moves the slice through the selected object, or through the scene");
}

} // namespace

float drawMenuBar(Application& app, const std::vector<Action>& actions) {
    if (!ImGui::BeginMainMenuBar())
        return 0;
    for (const char* name : {"File", "Edit", "View"})
        drawMenu(app, name, actions);
    drawExamples(app);
    drawMenu(app, "Help", actions);

    const std::string& device = app.engine().device().name;
    const float start = ImGui::GetWindowWidth() - ImGui::CalcTextSize(device.c_str()).x - em(1);
    if (start > ImGui::GetCursorPosX()) {
        ImGui::SetCursorPosX(start);
        ImGui::TextDisabled("%s", device.c_str());
    }
    const float height = ImGui::GetWindowHeight();
    ImGui::EndMainMenuBar();
    return height;
}

void drawToolbar(Application& app) {
    ViewSettings& settings = app.settings;
    if (app.files().isShader) {
        settings.isEncoded ^= toggleButton("Already sRGB", settings.isEncoded, "Shows the shader's values as they are");
    } else {
        drawTools(app);
        separateGroups();
        drawRendering(app);
    }
    separateGroups();
    if (settings.channel == ViewChannel::Slice) {
        drawSlice(settings.slice);
        return;
    }
    const char* format = lastSliderWidth() > em(7) ? "exposure %+.1f" : "%+.1f";
    ImGui::SetNextItemWidth(lastSliderWidth());
    ImGui::SliderFloat("##exposure", &settings.exposure, -6, 6, format, ImGuiSliderFlags_AlwaysClamp);
    tooltip("Exposure, for this window only");
}

void drawTimeline(Application& app) {
    ViewSettings& settings = app.settings;
    app.isPlaying ^= ImGui::Button(app.isPlaying ? "Pause###play" : "Play###play", {em(4), 0});
    tooltip("Space");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    // A shader's time has no end, so its slider grows a minute at a time.
    const float end =
        std::isfinite(app.duration()) ? app.duration() : 60 * std::max(std::ceil(settings.time / 60), 1.0F);
    if (ImGui::SliderFloat("##time", &settings.time, 0, end, "%.2f s", ImGuiSliderFlags_AlwaysClamp))
        app.isPlaying = false;
}

} // namespace isograd

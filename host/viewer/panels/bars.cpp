#include "base/files.h"
#include "base/installation.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

#include <fmt/core.h>

#include <cmath>

namespace isograd {
namespace {

namespace fs = std::filesystem;

void drawExamples(Desk& desk) {
    if (!ImGui::BeginMenu("Examples"))
        return;
    std::set<fs::path> files;
    std::error_code error;
    const fs::path folder = dataFolder() / "examples";
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, error))
        if (lowercaseExtension(entry.path()) == ".toml" && entry.path().filename() != "pyproject.toml")
            files.insert(entry.path());
    for (const fs::path& file : files)
        if (ImGui::MenuItem(file.lexically_relative(folder).replace_extension().c_str()))
            desk.later([&desk, file] { desk.leave([&desk, file] { desk.open(file, true); }); });
    ImGui::EndMenu();
}

void drawMenu(Desk& desk, const char* name, const std::vector<Action>& actions) {
    if (!ImGui::BeginMenu(name))
        return;
    for (const Action& action : actions) {
        if (action.menu != name)
            continue;
        if (action.startsGroup)
            ImGui::Separator();
        if (ImGui::MenuItem(action.label.c_str(), action.shortcut.c_str(), action.isChecked, action.isEnabled))
            desk.later(action.run);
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

void drawTools(Desk& desk) {
    const auto tool = [&](const char* label, Tool which, const char* key) {
        if (toggleButton(label, desk.tool == which, fmt::format("Drag a handle; Ctrl snaps ({})", key)))
            desk.tool = which;
    };
    ImGui::BeginDisabled(!desk.canEdit());
    tool("Move", Tool::Move, "W");
    joinButtons();
    tool("Rotate", Tool::Rotate, "E");
    joinButtons();
    tool("Scale", Tool::Scale, "R");
    ImGui::EndDisabled();
}

void drawRendering(Desk& desk) {
    Look& look = desk.look;
    const bool isPath = desk.integrator() == Integrator::Path;
    if (toggleButton("Preview", !isPath, "Quick, and without noise (P)"))
        look.integrator = Integrator::Preview;
    joinButtons();
    if (toggleButton("Path trace", isPath, "Gathers samples while nothing moves (P)"))
        look.integrator = Integrator::Path;
    separateGroups();

    ImGui::SetNextItemWidth(em(8.6F));
    if (ImGui::BeginCombo("##samples", fmt::format("{} spp/frame", look.samplesPerFrame).c_str(),
                          ImGuiComboFlags_HeightLarge)) {
        for (uint32_t key = 1, samples = 1; key <= kSampleKeys; ++key, samples *= 2)
            if (ImGui::MenuItem(std::to_string(samples).c_str(), std::to_string(key).c_str()))
                look.samplesPerFrame = samples;
        ImGui::EndCombo();
    }
    tooltip("Samples for each pixel in each frame (1 to 9)");
    ImGui::SameLine();
    ImGui::BeginDisabled(!isPath);
    look.denoises ^= toggleButton("Denoise", look.denoises && isPath, "Filters the path tracer's noise (D)");
    ImGui::EndDisabled();
    separateGroups();

    auto channel = static_cast<int>(look.channel);
    ImGui::SetNextItemWidth(em(8.6F));
    ImGui::Combo("##channel", &channel, kChannelNames.data(), kChannelNames.size());
    tooltip("What the picture shows (V)");
    look.channel = static_cast<ViewChannel>(channel);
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

float drawMenuBar(Desk& desk, const std::vector<Action>& actions) {
    if (!ImGui::BeginMainMenuBar())
        return 0;
    for (const char* name : {"File", "Edit", "View"})
        drawMenu(desk, name, actions);
    drawExamples(desk);
    drawMenu(desk, "Help", actions);

    const std::string& device = desk.context().device().info().name;
    const float start = ImGui::GetWindowWidth() - ImGui::CalcTextSize(device.c_str()).x - em(1);
    if (start > ImGui::GetCursorPosX()) {
        ImGui::SetCursorPosX(start);
        ImGui::TextDisabled("%s", device.c_str());
    }
    const float height = ImGui::GetWindowHeight();
    ImGui::EndMainMenuBar();
    return height;
}

void drawToolbar(Desk& desk) {
    Look& look = desk.look;
    if (desk.workspace().shader() != nullptr) {
        look.isEncoded ^= toggleButton("Already sRGB", look.isEncoded, "Shows the shader's values as they are");
    } else {
        drawTools(desk);
        separateGroups();
        drawRendering(desk);
    }
    separateGroups();
    if (look.channel == ViewChannel::Slice) {
        drawSlice(look.slice);
        return;
    }
    const char* format = lastSliderWidth() > em(7) ? "exposure %+.1f" : "%+.1f";
    ImGui::SetNextItemWidth(lastSliderWidth());
    ImGui::SliderFloat("##exposure", &look.exposure, -6, 6, format, ImGuiSliderFlags_AlwaysClamp);
    tooltip("Exposure, for this window only");
}

void drawTimeline(Desk& desk) {
    Look& look = desk.look;
    look.isPlaying ^= ImGui::Button(look.isPlaying ? "Pause###play" : "Play###play", {em(4), 0});
    tooltip("Space");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    // A shader's time has no end, so its slider grows a minute at a time.
    const float end = std::isfinite(desk.duration()) ? desk.duration() : 60 * std::max(std::ceil(look.time / 60), 1.0F);
    if (ImGui::SliderFloat("##time", &look.time, 0, end, "%.2f s", ImGuiSliderFlags_AlwaysClamp))
        look.isPlaying = false;
}

} // namespace isograd

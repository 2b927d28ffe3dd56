#include "isograd/scene_data.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

#include <algorithm>

namespace isograd {
namespace {

using Kind = Property::Kind;

/// Makes the controls for a scene's properties, so that it needs to know no type.
class Inspector {
public:
    explicit Inspector(Application& app) : app_(app), editor_(*app.editor()) {}

    void drawObject(const SceneItem& object) {
        std::vector<Property> properties = editor_.properties(pathOf(object));
        const Property material = takeLast(properties);
        const Property shape = takeLast(properties);
        drawAll(properties);
        section("Shape");
        drawTyped(shape);
        section("Material");
        drawSharing(object, material);
        drawMaterial(material);
    }

    void drawTyped(const Property& property) {
        drawType(property);
        drawAll(editor_.properties(property.path));
    }

private:
    static Property takeLast(std::vector<Property>& properties) {
        Property last = std::move(properties.back());
        properties.pop_back();
        return last;
    }

    static void section(const char* title) {
        ImGui::Spacing();
        ImGui::Separator();
        heading(title);
    }

    static float buttonRoom() { return ImGui::GetFrameHeight() + ImGui::GetStyle().ItemSpacing.x; }

    void set(const std::string& path, const std::string& toml) {
        app_.later([&app = app_, path, toml] { app.editor()->set(path, toml); });
    }

    void drawRemoveButton(const std::string& path, const std::string& tip) {
        ImGui::SameLine();
        if (ImGui::Button("×", {ImGui::GetFrameHeight(), 0}))
            app_.later([&app = app_, path] { app.editor()->remove(path); });
        tooltip(tip);
    }

    void drawType(const Property& property) {
        if (property.typeKind.empty())
            return;
        labelRow("type");
        chooseType(property);
    }

    /// A combo box of the types that can stand in a place. For plain numbers it is only an arrow.
    void chooseType(const Property& property) {
        const std::string& current = property.text;
        const ImGuiComboFlags flags = ImGuiComboFlags_HeightLarge | (current.empty() ? ImGuiComboFlags_NoPreview : 0);
        if (!ImGui::BeginCombo(("##type " + property.path).c_str(), current.c_str(), flags)) {
            if (ImGui::IsItemHovered())
                tooltip(docOfType(property));
            return;
        }
        if (property.typeKind == "texture" && !current.empty() && ImGui::Selectable("Plain value"))
            set(property.path, "0.5");
        for (const TypeDescription& type : editor_.types(property.typeKind)) {
            if (ImGui::Selectable(typeLabel(type).c_str(), typeLabel(type) == current))
                app_.later([&app = app_, path = property.path, type] {
                    app.withFileFor(type, [&app, path, type](const std::string& image) {
                        app.editor()->changeType(path, type, image);
                    });
                });
            tooltip(type.doc);
        }
        ImGui::EndCombo();
    }

    std::string docOfType(const Property& property) const {
        const std::vector<TypeDescription> types = editor_.types(property.typeKind);
        const auto found = std::ranges::find(types, property.text, &TypeDescription::name);
        return found != types.end() ? found->doc : "Use a texture";
    }

    void drawAll(const std::vector<Property>& properties) {
        for (const Property& property : properties) {
            ImGui::PushID(property.path.c_str());
            draw(property);
            ImGui::PopID();
        }
    }

    void draw(const Property& property) {
        switch (property.kind) {
        case Kind::Parts:
            drawParts(property);
            break;
        case Kind::Array:
            if (ImGui::TreeNode(property.name.c_str())) {
                drawAll(editor_.properties(property.path));
                ImGui::TreePop();
            }
            break;
        case Kind::File:
        case Kind::Mesh:
            drawFile(property);
            break;
        case Kind::Tensor:
            labelRow(property.name, property.doc);
            ImGui::TextDisabled("%s", property.text.c_str());
            break;
        case Kind::Choice:
            drawChoice(property);
            break;
        default:
            drawValue(property.name, property);
        }
    }

    /// Numbers or a struct. With a tip, its first line ends in a button that removes it.
    void drawValue(const std::string& label, const Property& property, const std::string& removalTip = {}) {
        const bool isStruct = property.kind == Kind::Struct;
        const bool offersTextures = !isStruct && !property.typeKind.empty();
        labelRow(label, property.doc,
                 buttonRoom() * ((offersTextures ? 1.0F : 0.0F) + (removalTip.empty() ? 0.0F : 1.0F)));
        if (!isStruct)
            drawNumbers(property);
        if (offersTextures)
            ImGui::SameLine();
        if (!property.typeKind.empty())
            chooseType(property);
        else if (isStruct)
            ImGui::TextDisabled("%s", property.text.c_str());
        if (!removalTip.empty())
            drawRemoveButton(property.path, removalTip);
        if (!isStruct)
            return;
        ImGui::Indent();
        drawAll(editor_.properties(property.path));
        ImGui::Unindent();
    }

    void drawNumbers(Property property) {
        if (!editNumbers(property))
            return;
        // The user wants to see the camera that is being moved.
        if (property.path == "camera.position" || property.path == "camera.target" || property.path == "camera.height")
            app_.settings.eye.reset();
        app_.later([&app = app_, property] { app.editor()->drag(property.path, property.numbers); });
    }

    void drawFile(const Property& property) {
        labelRow(property.name, property.doc);
        if (ImGui::Button(std::filesystem::path(property.text.substr(0, property.text.rfind('#'))).filename().c_str(),
                          {-1, 0}))
            app_.withFile(property.kind == Kind::Mesh, [&app = app_, path = property.path](const std::string& name) {
                app.editor()->set(path, SceneData(name).toml());
            });
    }

    void drawChoice(const Property& property) {
        labelRow(property.name, property.doc);
        if (!ImGui::BeginCombo("##choice", property.text.c_str()))
            return;
        for (const std::string& choice : property.choices)
            if (ImGui::Selectable(choice.c_str(), choice == property.text))
                set(property.path, SceneData(choice).toml());
        ImGui::EndCombo();
    }

    void drawParts(const Property& list) {
        const std::vector<Property> parts = editor_.properties(list.path);
        for (const Property& part : parts) {
            if (!ImGui::TreeNode(part.path.c_str(), "part %s: %s", part.name.c_str(), part.text.c_str()))
                continue;
            drawValue("type", part, "Remove this part");
            ImGui::TreePop();
        }
        if (ImGui::Button("Add a part"))
            set(list.path + "." + std::to_string(parts.size()),
                R"({ type = "Translate", shape = { type = "Sphere" } })");
    }

    void drawSharing(const SceneItem& object, const Property& material) {
        const SceneOutline& scene = editor_.outline();
        if (scene.materials.empty())
            return;
        const std::string& shared = std::ranges::find(scene.objects, object.name, &SceneOutline::Entry::name)->material;
        const std::string path = pathOf(object) + ".material";
        labelRow("shared", "A material from [materials] changes for all the objects that use it");
        if (!ImGui::BeginCombo("##shared", shared.empty() ? "(its own)" : shared.c_str()))
            return;
        if (ImGui::Selectable("(its own)") && !shared.empty())
            set(path, editor_.text(material.path).value_or("{}"));
        for (const std::string& name : scene.materials)
            if (ImGui::Selectable(name.c_str(), name == shared))
                set(path, SceneData(name).toml());
        ImGui::EndCombo();
    }

    void drawMaterial(const Property& material) {
        std::vector<Property> fields = editor_.properties(material.path);
        const bool glows = !fields.empty() && fields.back().name == "emission";
        const Property emission = glows ? takeLast(fields) : Property{};
        drawType(material);
        drawAll(fields);
        if (glows) {
            drawValue("emission", emission, "Stop glowing");
            return;
        }
        labelRow("emission");
        if (ImGui::Button("Make it glow", {-FLT_MIN, 0}))
            set(material.path + ".emission", "[3, 3, 3]");
    }

    Application& app_;
    const SceneEditor& editor_;
};

} // namespace

void drawInspector(Application& app) {
    const SceneItem& item = app.selection;
    if (!app.editor()->contains(item)) {
        ImGui::Spacing();
        paragraph("Click an object to edit it.\n\nDrag to orbit, drag with the right button to pan, and scroll to "
                  "zoom. F1 lists the keys.\n\nSave the scene or a module in your editor, and the picture follows.");
        return;
    }
    heading(item.isEntry() ? item.name : "[" + item.table + "]");
    if (item.isObject())
        Inspector(app).drawObject(item);
    else
        Inspector(app).drawTyped(app.editor()->property(pathOf(item)));
}

} // namespace isograd

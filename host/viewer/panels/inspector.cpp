#include "scene/path.h"
#include "scene/schema.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace isograd {
namespace {

/// A value of a Slang struct, and how the scene names it.
struct Place {
    const Layout& layout;
    uint32_t word;
    std::string path;
};

/// Makes the controls for a struct from its layout, so that it needs to know no type.
class Inspector {
public:
    explicit Inspector(Application& app) : app_(app), scene_(app.editor()->scene()) {}

    void drawObject(const Object& object, const std::string& path) {
        drawFields({*object.placement.layout, object.placement.word(), path});
        section("Shape");
        drawTyped({*object.shape.layout, object.shape.word(), path + ".shape"}, TypeKind::Shape);
        section("Material");
        drawSharing(object, path + ".material");
        const std::string material =
            object.materialName.empty() ? path + ".material" : joinPath("materials", object.materialName);
        drawTyped({*object.material.layout, object.material.word(), material}, TypeKind::Material);
        drawEmission(object, material + ".emission");
    }

    void drawTyped(const Place& place, TypeKind kind) {
        labelRow("type");
        chooseType(place.path, kind, place.layout.sceneName);
        drawFields(place);
    }

    void drawRenderSettings() {
        const RenderSettings& render = scene_.render;
        drawChoice("integrator", kIntegratorNames, static_cast<int>(render.integrator));
        drawSetting("samples", render.samples, FieldKind::Uint, {1, 1024}, {1, kMaxSamples});
        drawSetting("bounces", render.bounces, FieldKind::Uint, {1, 32}, {1, kMaxBounces});
        drawSetting("exposure", render.exposure, FieldKind::Float, {-6, 6}, kExposureLimits);
        drawChoice("tone", kToneNames, static_cast<int>(render.tone));
        drawSetting("fog", render.fog, FieldKind::Float, {0, 0.3F}, kFogLimits);
        drawChoice("normals", kNormalsNames, static_cast<int>(render.normals));
        drawChoice("filtering", kFilteringNames, static_cast<int>(render.filtering));
        drawChoice("intersection", kIntersectionNames, static_cast<int>(render.intersection));
    }

private:
    static void section(const char* title) {
        ImGui::Spacing();
        ImGui::Separator();
        heading(title);
    }

    static float buttonRoom() { return ImGui::GetFrameHeight() + ImGui::GetStyle().ItemSpacing.x; }

    static bool squareButton(const char* label, const std::string& tip) {
        ImGui::SameLine();
        const bool isPressed = ImGui::Button(label, {ImGui::GetFrameHeight(), 0});
        tooltip(tip);
        return isPressed;
    }

    void edit(const std::function<void(Document&)>& change) {
        app_.later([&app = app_, change] { app.editor()->apply(change); });
    }

    void set(const std::string& path, const std::string& value) {
        edit([path, value](Document& document) { document.set(path, value); });
    }

    void remove(const std::string& path) {
        edit([path](Document& document) { document.remove(path); });
    }

    /// A combo box of the types of a kind. With no current one it is only an arrow.
    void chooseType(const std::string& path, TypeKind kind, const std::string& current) {
        const ImGuiComboFlags flags = ImGuiComboFlags_HeightLarge | (current.empty() ? ImGuiComboFlags_NoPreview : 0);
        if (!ImGui::BeginCombo(("##type " + path).c_str(), current.c_str(), flags)) {
            const TypeInfo* type = current.empty() ? nullptr : scene_.catalog->find(current);
            tooltip(type != nullptr ? type->doc : "Use a texture");
            return;
        }
        if (kind == TypeKind::Texture && !current.empty() && ImGui::Selectable("Plain value"))
            set(path, "0.5");
        for (const TypeInfo* type : choosableTypes(*scene_.catalog, kind)) {
            if (ImGui::Selectable(typeLabel(*type).c_str(), typeLabel(*type) == current))
                app_.later([&app = app_, path, chosen = *type] {
                    app.withImageFor(chosen, [&app, path, chosen](const std::string& image) {
                        changeType(*app.editor(), path, chosen, image);
                    });
                });
            tooltip(type->doc);
        }
        ImGui::EndCombo();
    }

    void drawFields(const Place& place) {
        for (const Field& field : place.layout.fields) {
            if (field.isLength)
                continue;
            const std::string path = joinPath(place.path, field.name);
            const uint32_t word = place.word + field.offset;
            ImGui::PushID(path.c_str());
            if (field.length == 0) {
                drawElement(field, field.name, word, path);
            } else if (ImGui::TreeNode(field.name.c_str())) {
                const Field* count = place.layout.field(field.lengthIn);
                const float used = count != nullptr ? scene_.parameters[place.word + count->offset] : kInfinity;
                for (uint32_t i = 0; i < field.length && static_cast<float>(i) < used; ++i) {
                    ImGui::PushID(static_cast<int>(i));
                    drawElement(field, std::to_string(i), word + i * field.stride(), joinPath(path, std::to_string(i)));
                    ImGui::PopID();
                }
                ImGui::TreePop();
            }
            ImGui::PopID();
        }
    }

    void drawElement(const Field& field, const std::string& label, uint32_t word, const std::string& path) {
        if (field.kind == FieldKind::Parts) {
            drawParts(field, word, path);
        } else if (field.kind == FieldKind::Struct) {
            drawNested(label, field.doc, {*field.layout, word, path}, kindOfInterface(field.constraint));
        } else if (field.kind == FieldKind::Image) {
            labelRow(label, field.doc);
            const std::filesystem::path& file = scene_.images[static_cast<size_t>(scene_.parameters[word])].file;
            if (ImGui::Button(file.filename().c_str(), {-1, 0}))
                app_.withImage([&app = app_, path](const std::string& image) {
                    app.editor()->apply([&](Document& document) { document.set(path, quoteString(image)); });
                });
        } else {
            labelRow(label, field.doc);
            drawNumbers(path);
        }
    }

    /// `button` may add one to the end of the first line.
    void drawNested(const std::string& label, const std::string& doc, const Place& place, TypeKind kind,
                    const std::function<void()>& button = {}) {
        const bool isConstant = place.layout.isConstantTexture;
        const bool offersTextures = isConstant && kind == TypeKind::Texture;
        labelRow(label, doc, buttonRoom() * ((offersTextures ? 1.0F : 0.0F) + (button ? 1.0F : 0.0F)));
        if (isConstant)
            drawNumbers(place.path);
        if (offersTextures)
            ImGui::SameLine();
        if (kind != TypeKind::Plain)
            chooseType(place.path, kind, isConstant ? "" : place.layout.sceneName);
        else if (!isConstant)
            ImGui::TextDisabled("%s", place.layout.sceneName.c_str());
        if (button)
            button();
        if (isConstant)
            return;
        ImGui::Indent();
        drawFields(place);
        ImGui::Unindent();
    }

    void drawParts(const Field& field, uint32_t word, const std::string& path) {
        const std::vector<Record> parts = scene_.partsAt(field, word);
        for (size_t i = 0; i < parts.size(); ++i) {
            const Place part{*parts[i].layout, parts[i].word(), joinPath(path, std::to_string(i))};
            if (!ImGui::TreeNode(part.path.c_str(), "part %zu: %s", i, part.layout.sceneName.c_str()))
                continue;
            drawNested("type", "", part, TypeKind::Shape, [&] {
                if (squareButton("×", "Remove this part"))
                    remove(part.path);
            });
            ImGui::TreePop();
        }
        if (ImGui::Button("Add a part"))
            set(joinPath(path, std::to_string(parts.size())), R"({ type = "Translate", shape = { type = "Sphere" } })");
    }

    void drawNumbers(const std::string& path) {
        const Value value = scene_.find(path);
        std::vector<float> numbers(scene_.get(value).begin(), scene_.get(value).end());
        if (!editNumbers(value, numbers))
            return;
        // The user wants to see the camera that is being moved.
        if (path == "camera.position" || path == "camera.target" || path == "camera.height")
            app_.settings.eye.reset();
        app_.later([&app = app_, path, numbers] { app.editor()->drag(path, numbers); });
    }

    void drawSharing(const Object& object, const std::string& path) {
        if (scene_.materials.empty())
            return;
        labelRow("shared", "A material from [materials] changes for all the objects that use it");
        if (!ImGui::BeginCombo("##shared", object.materialName.empty() ? "(its own)" : object.materialName.c_str()))
            return;
        if (ImGui::Selectable("(its own)") && !object.materialName.empty())
            edit([path, shared = joinPath("materials", object.materialName)](Document& document) {
                document.set(path, *document.get(shared));
            });
        for (const NamedMaterial& material : scene_.materials)
            if (ImGui::Selectable(material.name.c_str(), material.name == object.materialName))
                set(path, quoteString(material.name));
        ImGui::EndCombo();
    }

    void drawEmission(const Object& object, const std::string& path) {
        const std::string doc = "The light that the surface gives off";
        if (!object.emission) {
            labelRow("emission", doc);
            if (ImGui::Button("Make it glow", {-FLT_MIN, 0}))
                set(path, "[3, 3, 3]");
            return;
        }
        drawNested("emission", doc, {*object.emission->layout, object.emission->word(), path}, TypeKind::Texture, [&] {
            if (squareButton("×", "Stop glowing"))
                remove(path);
        });
    }

    void drawSetting(const std::string& key, double current, FieldKind kind, Interval range, Interval limits) {
        const Field field{.kind = kind};
        auto number = static_cast<float>(current);
        labelRow(key);
        ImGui::PushID(key.c_str());
        if (editNumbers({.field = &field, .range = range, .limits = limits}, {&number, 1}))
            app_.later([&app = app_, key, number] {
                app.editor()->dragKey("render." + key, formatNumbers({&number, 1}));
            });
        ImGui::PopID();
    }

    void drawChoice(const std::string& key, std::span<const char* const> names, int current) {
        labelRow(key);
        if (ImGui::Combo(("##" + key).c_str(), &current, names.data(), static_cast<int>(names.size())))
            set("render." + key, quoteString(names[static_cast<size_t>(current)]));
    }

    Application& app_;
    const Scene& scene_;
};

} // namespace

void drawInspector(Application& app) {
    const Scene& scene = app.editor()->scene();
    const Item& item = app.selection;
    if (!item.isIn(scene)) {
        ImGui::Spacing();
        paragraph("Click an object to edit it.\n\nDrag to orbit, drag with the right button to pan, and scroll to "
                  "zoom. F1 lists the keys.\n\nSave the scene or a module in your editor, and the picture follows.");
        return;
    }
    heading(item.isEntry() ? item.name : "[" + item.table + "]");
    Inspector inspector(app);
    const auto drawRecord = [&](const Record& record, TypeKind kind) {
        inspector.drawTyped({*record.layout, record.word(), item.path()}, kind);
    };
    if (item.isObject())
        inspector.drawObject(scene.object(item.name), item.path());
    else if (item.isEntry())
        drawRecord(std::ranges::find(scene.lights, item.name, &Light::name)->record, TypeKind::Light);
    else if (item.table == "camera")
        drawRecord(scene.camera, TypeKind::Camera);
    else if (item.table == "environment")
        drawRecord(scene.environment, TypeKind::Environment);
    else
        inspector.drawRenderSettings();
}

} // namespace isograd

#include "io/read.h"

#include "base/text.h"
#include "compiler/shader_file.h"
#include "io/origin.h"
#include "io/read_tables.h"
#include "io/stage.h"
#include "io/tree.h"
#include "isograd/error.h"
#include "platform/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>

namespace isograd {
namespace {

std::string readSceneText(const std::filesystem::path& file) {
    std::error_code error;
    if (const uintmax_t size = std::filesystem::file_size(file, error); !error && size > kMaxSceneBytes)
        throw InputError(fmt::format("{}: a scene file may have at most {} MiB", file.string(), kMaxSceneBytes >> 20));
    std::string text = readFile(file);
    // It is valid TOML, but more likely what a failed save has left than a wish for a black picture.
    if (text.empty())
        throw InputError(
            fmt::format("{}: the file is empty; `isograd new` writes a scene to start from", file.string()));
    // The bytes are kept as they are, for saving; this is for its message about UTF-16.
    if (text.find('\0') != std::string::npos)
        readTextFile(file);
    return text;
}

void readModules(const Node& root, Scene& scene) {
    const Node* modules = root.find("modules");
    if (modules == nullptr)
        return;
    if (!modules->isArray())
        modules->failKind(R"(an array of files, such as ["snail.slang"])");
    for (const Node& module : modules->children) {
        const std::filesystem::path file = readExistingFile(module, scene);
        const auto isSame = [&](const std::filesystem::path& other) {
            return ModuleName::of(file).function == ModuleName::of(other).function &&
                   std::filesystem::equivalent(ModuleName::of(file).file, ModuleName::of(other).file);
        };
        if (std::ranges::none_of(scene.modules, isSame))
            scene.modules.push_back(file);
    }
}

bool isZero(const Scene& scene, const Record& record, std::string_view field) {
    const Field* found = record.layout->field(field);
    return found != nullptr && found->kind == FieldKind::Float && found->words() == 3 &&
           scene.getFloat3(record, field) == glm::vec3(0);
}

/// Reads the tables that hold values of Slang structs.
class ContentReader {
public:
    ContentReader(const Node& root, RecordReader& records, Scene& scene)
        : root_(root), records_(records), scene_(scene), placement_(libraryType(*scene.catalog, "Placement")),
          diffuse_(libraryType(*scene.catalog, "Diffuse")) {
        for (const FieldInfo& field : placement_.fields)
            objectKeys_.push_back(field.name);
        objectKeys_.insert(objectKeys_.end(), contentKeys_.begin(), contentKeys_.end());
    }

    void read() {
        scene_.camera = readCamera(root_.find("camera"), root_, records_, scene_);
        readEnvironment();
        scene_.placementType = records_.read(nullptr, root_, {.defaultType = &placement_}).layout;
        for (const Node& table : entries("lights", kMaxLights))
            readLight(table);
        for (const Node& table : entries("materials", kMaxObjects)) {
            requireInNew(table, "type", "material");
            materialIndices_.emplace(table.key, scene_.materials.size());
            scene_.materials.push_back(readMaterial(&table, table, nullptr));
        }
        for (const Node& table : entries("objects", kMaxObjects))
            readObject(table);
    }

private:
    std::span<const Node> entries(const std::string& name, uint32_t most) const {
        const Node* table = root_.find(name);
        if (table == nullptr)
            return {};
        if (!table->isTable())
            table->failKind(fmt::format("a table for each, headed [{}.NAME]", name));
        if (table->children.size() > most)
            table->fail(
                fmt::format("a scene may have at most {} {}, and this one has {}", most, name, table->children.size()));
        for (const Node& entry : table->children)
            if (!entry.isTable())
                entry.failKind(fmt::format("a table, headed [{}.NAME]", name));
        return table->children;
    }

    /// An override that makes an entry without its main key most likely has a slip in the entry's name.
    static void requireInNew(const Node& table, std::string_view key, std::string_view what) {
        if (table.origin == nullptr || table.find(key) != nullptr)
            return;
        std::vector<std::string> names = table.parent->keys();
        std::erase(names, table.key);
        table.failKey(fmt::format("there is no {} '{}', and a new one needs a {}{}", what, table.key, key,
                                  didYouMean(table.key, names)));
    }

    void readEnvironment() {
        const Node* table = root_.find("environment");
        scene_.hasEnvironment = table != nullptr;
        scene_.environment = records_.read(table, root_,
                                           {.kind = TypeKind::Environment,
                                            .defaultType = &libraryType(*scene_.catalog, "UniformSky"),
                                            .isInEnvironment = true});
        if (table == nullptr)
            scene_.set("environment.color", {0});
    }

    void readLight(const Node& table) {
        requireInNew(table, "type", "light");
        const Record record = records_.read(&table, table, {.kind = TypeKind::Light});
        if (const Node* direction = table.find("direction");
            direction != nullptr && isZero(scene_, record, "direction"))
            direction->fail("must not be zero");
        scene_.lights.push_back({table.key, record});
    }

    NamedMaterial readMaterial(const Node* table, const Node& parent, const TypeInfo* defaultType) {
        NamedMaterial material{.name = parent.key};
        material.material = records_.read(
            table, parent, {.kind = TypeKind::Material, .defaultType = defaultType, .otherKeys = materialKeys_});
        if (const Node* emission = table != nullptr ? table->find("emission") : nullptr)
            material.emission =
                records_.read(emission, *table,
                              {.kind = TypeKind::Texture, .limits = Interval{0, std::numeric_limits<float>::max()}});
        return material;
    }

    const NamedMaterial& findMaterial(const Node& name) const {
        if (const auto found = materialIndices_.find(name.text); found != materialIndices_.end())
            return scene_.materials[found->second];
        const TypeInfo* type = scene_.catalog->find(name.text);
        if (type != nullptr && type->kind == TypeKind::Material)
            name.fail(fmt::format(R"(unknown material '{0}'; for the type of that name, write {{ type = "{0}" }})",
                                  name.text));
        name.fail(fmt::format("unknown material '{}'{}", name.text,
                              scene_.materials.empty() ? "; the scene has no [materials]"
                                                       : didYouMean(name.text, root_.find("materials")->keys())));
    }

    void readObject(const Node& table) {
        table.asTable(objectKeys_);
        requireInNew(table, "shape", "object");
        Object object{.name = table.key, .line = table.line};
        object.placement = records_.read(&table, table, {.defaultType = &placement_, .otherKeys = contentKeys_});
        const glm::vec3 scale = scene_.getFloat3(object.placement, "scale");
        if (!std::isnormal(scale.x) || !std::isnormal(scale.y) || !std::isnormal(scale.z))
            table.find("scale")->fail("must not be zero, along any axis");
        object.shape =
            records_.read(&table.require("shape", R"({ type = "Sphere" })"), table, {.kind = TypeKind::Shape});

        const Node* given = table.find("material");
        const bool isNamed = given != nullptr && given->isString();
        if (given != nullptr && !isNamed && !given->isTable())
            given->failKind(R"(a name from [materials], or a table such as { type = "Diffuse" })");
        const NamedMaterial material = isNamed ? findMaterial(*given) : readMaterial(given, table, &diffuse_);
        object.material = material.material;
        object.emission = material.emission;
        object.materialName = isNamed ? given->text : "";
        scene_.objects.push_back(std::move(object));
    }

    const Node& root_;
    RecordReader& records_;
    Scene& scene_;
    const TypeInfo& placement_;
    const TypeInfo& diffuse_;
    const std::vector<std::string> contentKeys_ = {"shape", "material"};
    const std::vector<std::string> materialKeys_ = {"emission"};
    std::vector<std::string> objectKeys_;
    std::unordered_map<std::string, size_t> materialIndices_;
};

/// Gives the records of one kind their cases, and returns the types of those cases.
std::vector<const Layout*> numberTypes(const std::vector<Record*>& records) {
    std::vector<const Layout*> types;
    types.reserve(records.size());
    for (const Record* record : records)
        types.push_back(record->layout);
    sortTypes(types);
    for (Record* record : records)
        record->type = caseOf(record->layout, types);
    return types;
}

void numberTypes(Scene& scene) {
    std::vector<Record*> shapes;
    std::vector<Record*> materials;
    std::vector<Record*> emissions;
    std::vector<Record*> lights;
    for (Object& object : scene.objects) {
        shapes.push_back(&object.shape);
        materials.push_back(&object.material);
        if (object.emission)
            emissions.push_back(&*object.emission);
    }
    lights.reserve(scene.lights.size());
    for (Light& light : scene.lights)
        lights.push_back(&light.record);
    scene.shapeTypes = numberTypes(shapes);
    scene.materialTypes = numberTypes(materials);
    scene.emissionTypes = numberTypes(emissions);
    scene.lightTypes = numberTypes(lights);
    for (NamedMaterial& named : scene.materials) {
        named.material.type = caseOf(named.material.layout, scene.materialTypes);
        if (named.emission)
            named.emission->type = caseOf(named.emission->layout, scene.emissionTypes);
    }
}

} // namespace

Record readCamera(const Node* table, const Node& parent, RecordReader& records, const Scene& scene) {
    const Record camera = records.read(
        table, parent, {.kind = TypeKind::Camera, .defaultType = &libraryType(*scene.catalog, "PerspectiveCamera")});
    if (table == nullptr)
        return camera;
    const Field* position = camera.layout->field("position");
    const Field* target = camera.layout->field("target");
    if (position != nullptr && target != nullptr && position->words() == 3 && target->words() == 3 &&
        scene.getFloat3(camera, "position") == scene.getFloat3(camera, "target")) {
        // Blame the key that was written last. An override has no line.
        const Node* blamed = table;
        for (const Node& key : table->children)
            if ((key.key == "position" || key.key == "target") && (blamed == table || blamed->origin == nullptr))
                blamed = &key;
        blamed->fail("the camera is at its own target, so it looks nowhere; move its position or its target");
    }
    if (const Node* up = table->find("up"); up != nullptr && isZero(scene, camera, "up"))
        up->fail("must not be zero");
    return camera;
}

std::vector<std::filesystem::path> modulesOf(const SceneSource& source) {
    if (isForStage(source))
        return stagedModules(source);
    Scene scene{.file = source.file};
    const Tree tree(source.text ? *source.text : readSceneText(source.file), scene.name(), source.overrides,
                    !source.isGenerated);
    readModules(tree.root(), scene);
    return scene.modules;
}

Scene readScene(const SceneSource& source, const Reflect& reflect) {
    const auto origin = std::make_shared<SceneOrigin>(SceneOrigin{source});
    Scene scene{.file = source.file, .origin = origin, .isStaged = isForStage(source)};
    std::ranges::transform(source.overrides, std::back_inserter(scene.overriddenPaths), &Override::path);
    MeshSources meshes;
    if (scene.isStaged) {
        scene.catalog = std::make_shared<const Catalog>(reflect(stagedModules(source)));
        origin->text = stageText(source, *scene.catalog, meshes);
    } else {
        origin->text = source.text ? *source.text : readSceneText(source.file);
    }

    const Tree tree(origin->text, scene.name(), source.overrides, !scene.isStaged && !source.isGenerated);
    origin->strings = tree.strings();
    const Node& root = tree.root();
    if (const Node* format = root.find("format"); format != nullptr && format->asNumber(FieldKind::Int) != 1)
        format->fail(fmt::format("this version of isograd reads format 1, not {}", format->number));
    root.asTable({"format", "modules", "render", "camera", "environment", "lights", "materials", "objects", "compare",
                  "fit", "animation"});
    if (const Node* render = root.find("render"))
        scene.render = readRender(*render);
    if (const Node* compare = root.find("compare"))
        scene.compare = readCompare(*compare);
    readModules(root, scene);
    if (!scene.isStaged || scene.modules != stagedModules(source))
        scene.catalog = std::make_shared<const Catalog>(reflect(scene.modules));

    RecordReader records(scene, meshes);
    ContentReader(root, records, scene).read();
    numberTypes(scene);
    if (const Node* render = root.find("render");
        scene.hasMedia() && (render == nullptr || render->find("bounces") == nullptr))
        scene.render.bounces = kDefaultMediaBounces;
    if (const Node* fit = root.find("fit"))
        readFit(*fit, root.find("camera"), records, scene);
    if (const Node* animation = root.find("animation"))
        scene.animation = readAnimation(*animation, scene);
    addClocks(scene);
    scene.meshFiles = meshes.files();
    return scene;
}

} // namespace isograd

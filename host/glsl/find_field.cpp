#include "glsl/find_field.h"

#include "base/text.h"
#include "glsl/flow.h"

#include <algorithm>
#include <regex>

namespace isograd::glsl {
namespace {

// What each sign adds to a score.
constexpr int kMarchedScore = 8;
constexpr int kComparedScore = 2;
constexpr int kUsualNameScore = 5;
constexpr int kLikelyNameScore = 2;
constexpr int kOftenCalledScore = 1;

bool isNamedLike(const std::string& name, const std::regex& pattern) {
    return std::regex_search(lowercase(name), pattern);
}

int scoreOfName(const std::string& name) {
    static const std::regex kUsual("^(map|scene|sdf|scene_?sdf|sdf?_?scene|map_?scene|get_?dist(ance)?|de|df|world)$");
    static const std::regex kLikely("map|scene|sdf|dist|world|field");
    static const std::regex kUnlikely("shadow|normal|light|glow");
    return isNamedLike(name, kUnlikely) ? 0
           : isNamedLike(name, kUsual)  ? kUsualNameScore
           : isNamedLike(name, kLikely) ? kLikelyNameScore
                                        : 0;
}

/// A scalar that a function gives, with what tells its purpose.
struct Leaf {
    Output output;
    Type::Kind kind;
    std::string name;
};

void addLeaves(const Module& module, Id type, const Output& output, const std::string& name,
               std::vector<Leaf>& leaves) {
    const Type& own = module.types.at(type);
    if (own.count == 0 && own.kind != Type::Kind::Void)
        leaves.push_back({output, own.kind, name});
    for (uint32_t i = 0; i < own.count && (own.kind == Type::Kind::Vector || own.kind == Type::Kind::Struct); ++i) {
        Output inner = output;
        inner.path.push_back(i);
        addLeaves(module, own.part(i), inner, own.kind == Type::Kind::Struct ? own.memberNames.at(i) : name, leaves);
    }
}

std::vector<Leaf> leavesOf(const Module& module, const Function& function, size_t point) {
    std::vector<Leaf> leaves;
    addLeaves(module, function.resultType, {}, "", leaves);
    for (const Parameter& parameter : function.parameters)
        if (parameter.isOutput && &parameter != &function.parameters[point])
            addLeaves(module, module.values.at(parameter.value).type, {parameter.value}, module.nameOf(parameter.value),
                      leaves);
    return leaves;
}

std::optional<Output> findNumber(const Module& module, const Candidate& field) {
    static const std::regex kNumberName("^m$|mat(?!rix)|id(x|$)|^id|index|^obj|^type$");
    std::vector<Leaf> leaves = leavesOf(module, *field.function, field.point);
    std::erase_if(leaves,
                  [&](const Leaf& leaf) { return leaf.output == field.distance || leaf.kind == Type::Kind::Bool; });
    const size_t own = leaves.size();
    std::map<Id, std::set<Id>> known;
    for (const Id global : globalsWrittenBy(module, field.function->id, known))
        if (module.typeOf(global).count == 0 && module.typeOf(global).kind != Type::Kind::Bool)
            leaves.push_back({{global}, module.typeOf(global).kind, module.nameOf(global)});
    for (const Leaf& leaf : leaves)
        if (isNamedLike(leaf.name, kNumberName))
            return leaf.output;
    for (const Leaf& leaf : std::span(leaves).first(own))
        if (leaf.kind != Type::Kind::Float || leaf.name.empty())
            return leaf.output;
    return std::nullopt;
}

/// What a block does with what one call in it gives.
class CallWatcher {
public:
    CallWatcher(const Module& module, const Statement& call, std::span<const Block> blocks)
        : module_(module), call_(call), flow_(module) {
        const Function& function = module.functions.at(call.function);
        views_[call.result] = {};
        for (size_t i = 0; i < call.operands.size(); ++i)
            if (function.parameters[i].isOutput && !module.isFloats(module.values.at(call.operands[i]).type, 3))
                views_[call.operands[i]] = {function.parameters[i].value};
        for (const Block& block : blocks) {
            forEachStatement(block, [&](const Statement& each) {
                if (&each != &call)
                    statements_.push_back(&each);
            });
        }
        for (size_t before = 0; before < views_.size();) {
            before = views_.size();
            for (const Statement* each : statements_)
                follow(*each);
        }
        for (const Statement* each : statements_)
            flow_.addLocal(*each);
    }

    /// The scalars that go into an argument.
    std::set<Output> feeding(size_t argument) const {
        std::set<Output> outputs;
        for (const Id source : flow_.sourcesOf(call_.operands[argument]))
            if (isScalarView(source))
                outputs.insert(views_.at(source));
        return outputs;
    }

    /// The scalars of which the block asks whether they are less than something.
    std::set<Output> compared() const {
        std::set<Output> outputs;
        for (const Statement* each : statements_) {
            const bool isLess = each->operation == spv::OpFOrdLessThan || each->operation == spv::OpFOrdLessThanEqual;
            const bool isMore =
                each->operation == spv::OpFOrdGreaterThan || each->operation == spv::OpFOrdGreaterThanEqual;
            if ((isLess || isMore) && isScalarView(each->operands[isLess ? 0 : 1]))
                outputs.insert(views_.at(each->operands[isLess ? 0 : 1]));
        }
        return outputs;
    }

    /// Whether the block takes it from the y of a point.
    bool isHeight(const Output& output) const {
        std::set<Id> heights;
        return std::ranges::any_of(statements_, [&](const Statement* each) {
            if (each->kind == Statement::Kind::Load && each->operands.size() == 2 &&
                !views_.contains(each->operands[0]) && module_.isFloats(module_.values.at(each->operands[0]).type, 3) &&
                module_.values.at(each->operands[1]).bits == 1)
                heights.insert(each->result);
            return each->operation == spv::OpFSub && heights.contains(each->operands[0]) &&
                   isScalarView(each->operands[1]) && !isFromTotal(each->operands[1]) &&
                   views_.at(each->operands[1]) == output;
        });
    }

private:
    bool isScalarView(Id value) const {
        return views_.contains(value) && module_.typeOf(value).kind == Type::Kind::Float;
    }

    /// Whether it comes from a variable that adds up what the call gave. Many shaders bend a ray by its length.
    bool isFromTotal(Id value) const {
        const std::set<Id> sources = flow_.sourcesOf(value);
        return std::ranges::any_of(statements_, [&](const Statement* store) {
            return store->kind == Statement::Kind::Store && sources.contains(store->operands[0]) &&
                   isScalarView(store->operands[0]) && flow_.sourcesOf(store->operands[1]).contains(store->operands[0]);
        });
    }

    /// A view is a part of what the call gave, or something of the same type that is made from one.
    void follow(const Statement& each) {
        const bool isStore = each.kind == Statement::Kind::Store;
        const Id made = isStore ? each.operands[0] : each.result;
        if (!module_.values.contains(made) || views_.contains(made))
            return;
        if ((each.kind == Statement::Kind::Load || each.operation == spv::OpCompositeExtract) &&
            views_.contains(each.operands[0])) {
            Output part = views_[each.operands[0]];
            part.path.insert(part.path.end(), each.literals.begin(), each.literals.end());
            for (const Id index : std::span(each.operands).subspan(1))
                part.path.push_back(module_.values.at(index).bits);
            views_[made] = part;
            return;
        }
        for (const Id operand : each.operands)
            if (views_.contains(operand) && module_.values.at(operand).type == module_.values.at(made).type &&
                each.operation != spv::OpVectorShuffle)
                views_.try_emplace(made, views_[operand]);
    }

    const Module& module_;
    const Statement& call_;
    std::vector<const Statement*> statements_;
    std::map<Id, Output> views_;
    DataFlow flow_;
};

class FieldFinder {
public:
    explicit FieldFinder(const Module& module) : module_(module) {}

    std::vector<Candidate> run() {
        for (const auto& [id, function] : module_.functions)
            admit(function);
        Route route;
        visit(module_.functions.at(module_.main).body, module_.main, route, 0);
        std::vector<Candidate> ranked;
        for (auto [id, candidate] : candidates_) {
            const int name = scoreOfName(module_.nameOf(id));
            // A field may have loops of its own that move its point.
            const bool isPart = std::ranges::any_of(candidate.route, [&, id = id](const Statement* step) {
                const auto outer = candidates_.find(step->function);
                return step->function != id && outer != candidates_.end() && outer->second.isMarched &&
                       pointsOf(*outer->second.function).size() == 1;
            });
            if (!isPart && !candidate.isHeight &&
                (candidate.isMarched ||
                 (name == kUsualNameScore && !candidate.isDensity && pointsOf(*candidate.function).size() == 1)))
                candidate.score += name + (calls_[id] > 1 ? kOftenCalledScore : 0);
            else
                candidate.score = 0;
            candidate.number = findNumber(module_, candidate);
            ranked.push_back(std::move(candidate));
        }
        std::ranges::stable_sort(ranked, std::greater(), &Candidate::score);
        return ranked;
    }

private:
    std::vector<size_t> pointsOf(const Function& function) const {
        std::vector<size_t> points;
        for (size_t i = 0; i < function.parameters.size(); ++i)
            if (const Parameter& each = function.parameters[i];
                module_.isFloats(module_.values.at(each.value).type, 3) && (!each.isOutput || points.empty()))
                points.push_back(i);
        return points;
    }

    void admit(const Function& function) {
        static const std::regex kDistanceName("^(d|t|sdf?|dist.*|.*dist(ance)?)$");
        const std::vector<size_t> points = pointsOf(function);
        const std::string name = module_.nameOf(function.id);
        if (points.empty() || name.starts_with("isograd_") || name.starts_with("texture"))
            return;
        std::vector<Leaf> leaves = leavesOf(module_, function, points[0]);
        std::erase_if(leaves, [](const Leaf& leaf) { return leaf.kind != Type::Kind::Float; });
        const auto named =
            std::ranges::find_if(leaves, [](const Leaf& leaf) { return isNamedLike(leaf.name, kDistanceName); });
        if (!leaves.empty())
            candidates_[function.id] = {&function, points[0],
                                        (named != leaves.end() && !leaves[0].name.empty() ? *named : leaves[0]).output};
    }

    /// In the order in which the shader runs. The route's statements from `first` on are those of `owner`.
    void visit(const Block& block, Id owner, Route& route, size_t first) {
        for (const Statement& statement : block) {
            route.push_back(&statement);
            for (const Block& inner : statement.blocks)
                visit(inner, owner, route, first);
            if (const Id callee = statement.function; callee != 0) {
                if (candidates_.contains(callee))
                    judge(candidates_[callee], route, first, owner);
                if (++calls_[callee] == 1)
                    visit(module_.functions.at(callee).body, callee, route, route.size());
            }
            route.pop_back();
        }
    }

    void judge(Candidate& best, const Route& route, size_t first, Id owner) const {
        Candidate own{best.function, best.point, best.distance, {}, route};
        const auto loop = std::find_if(route.rbegin(), route.rend() - static_cast<ptrdiff_t>(first),
                                       [](const Statement* each) { return each->kind == Statement::Kind::Loop; });
        const bool isInLoop = loop != route.rend() - static_cast<ptrdiff_t>(first);
        const CallWatcher watcher(module_, *route.back(),
                                  isInLoop ? std::span((*loop)->blocks)
                                           : std::span(&module_.functions.at(owner).body, 1));
        const std::set<Output> compared = watcher.compared();
        std::set<Output> distances;
        size_t fed = 0;
        for (const size_t point : isInLoop ? pointsOf(*own.function) : std::vector<size_t>()) {
            if (std::set<Output> outputs = watcher.feeding(point); !outputs.empty() && ++fed == 1) {
                own.point = point;
                distances = std::move(outputs);
            }
        }
        // A function that gives a ray's hit moves both that ray's origin and its direction.
        // One that gives a direction or a colour is not asked whether it is small.
        own.isMarched = (fed == 1 || (fed == 2 && takesPoint(*own.function, own.point))) && !takesRay(*own.function) &&
                        (!module_.isFloats(own.function->resultType, 3) || !compared.empty() ||
                         scoreOfName(module_.nameOf(own.function->id)) == kUsualNameScore);
        const auto both = std::ranges::find_first_of(distances, compared);
        if (own.isMarched)
            own.distance = both != distances.end() ? *both : *distances.begin();
        else if (compared.size() == 1)
            own.distance = *compared.begin();
        own.isHeight = own.isMarched && watcher.isHeight(own.distance);
        own.isDensity = isInLoop && !own.isMarched && compared.empty();
        own.score = (own.isMarched ? kMarchedScore : 0) + (compared.contains(own.distance) ? kComparedScore : 0);
        if (best.route.empty() || std::pair(own.isMarched, own.score > 0) > std::pair(best.isMarched, best.score > 0))
            best = std::move(own);
    }

    bool takesPoint(const Function& function, size_t point) const {
        static const std::regex kPoint("^(p|pt|pos|point|position)$");
        return isNamedLike(module_.nameOf(function.parameters[point].value), kPoint);
    }

    bool takesRay(const Function& function) const {
        static const std::regex kOrigin("^(ro|o|org|ori|orig|origin|ray_?origin|eye|from)$");
        const std::vector<size_t> points = pointsOf(function);
        return points.size() > 1 && lowercase(module_.nameOf(function.id)) != "sdf" &&
               isNamedLike(module_.nameOf(function.parameters[points[0]].value), kOrigin);
    }

    const Module& module_;
    std::map<Id, Candidate> candidates_;
    std::map<Id, int> calls_;
};

} // namespace

std::vector<Candidate> findCandidates(const Module& module) {
    return FieldFinder(module).run();
}

} // namespace isograd::glsl

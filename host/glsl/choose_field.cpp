#include "glsl/choose_field.h"

#include "base/text.h"
#include "glsl/front_end.h"
#include "isograd/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <exception>

namespace isograd::glsl {
namespace {

constexpr size_t kMostListed = 20;

std::string describeCandidate(const Module& module, const Listing& listing, const Candidate& candidate) {
    return fmt::format("\n    {} ({}){}", module.nameOf(candidate.function->id),
                       listing.place(candidate.function->line),
                       candidate.isHeight    ? ", which gives a height"
                       : candidate.isDensity ? ", which is sampled but not marched"
                                             : "");
}

std::vector<Candidate> eligible(const Module& module, std::vector<Candidate> candidates, const std::string& function) {
    std::erase_if(candidates, [&](const Candidate& each) {
        return function.empty() ? each.score == 0 : module.nameOf(each.function->id) != function;
    });
    return candidates;
}

} // namespace

Listing choosePass(const ShaderFile& shader, const std::string& function) {
    std::optional<Listing> best;
    int bestScore = -1;
    std::vector<std::string> listed;
    std::exception_ptr failure;
    for (const ShaderPass& pass : shader.passes()) {
        if (pass.kind != ShaderPass::Kind::Image && pass.kind != ShaderPass::Kind::Buffer)
            continue;
        try {
            const Listing listing(shader, pass);
            const Module module = compile(listing).module;
            const std::vector<Candidate> candidates = findCandidates(module);
            if (const auto own = eligible(module, candidates, function);
                !own.empty() && own.front().score > bestScore) {
                best = listing;
                bestScore = own.front().score;
            }
            for (const Candidate& each : candidates)
                if (const std::string line = describeCandidate(module, listing, each);
                    std::ranges::count(listed, line) == 0)
                    listed.push_back(line);
        } catch (const InputError&) {
            failure = failure ? failure : std::current_exception();
        }
    }
    // The pass that does not compile may be the one that marches.
    if (failure)
        std::rethrow_exception(failure);
    if (best)
        return *best;
    const std::string start = shader.file().string() + ": ";
    if (listed.empty())
        throw InputError(
            start +
            "there is no distance function: none takes a vec3 and gives a float. `isograd shader` paints its picture");
    listed.resize(std::min(listed.size(), kMostListed));
    throw InputError(start +
                     (function.empty() ? "the shader marches no function of a vec3"
                                       : "no function '" + function + "' takes a vec3 and gives a float") +
                     ". If one of these is a distance, pick it with --function NAME:" + join(listed, ""));
}

Candidate chooseField(const Module& module, const Listing& listing, const std::string& function) {
    std::vector<Candidate> candidates = eligible(module, findCandidates(module), function);
    if (candidates.empty())
        throw InputError(listing.fileName() +
                         ": it is unclear which function is the distance; pick it with --function NAME");
    std::erase_if(candidates, [best = candidates.front().score](const Candidate& each) { return each.score < best; });
    const auto isNamesake = [&](const Candidate& each) {
        return module.nameOf(each.function->id) == module.nameOf(candidates[0].function->id);
    };
    // Of overloads, the one with the fewest parameters most likely calls the others.
    if (std::ranges::all_of(candidates, isNamesake))
        return std::ranges::min(candidates, {}, [](const Candidate& each) { return each.function->parameters.size(); });
    std::string listed;
    for (const Candidate& each : candidates)
        listed += describeCandidate(module, listing, each);
    throw InputError(
        fmt::format("{}: {} functions are equally likely to be the distance. Pick one with --function NAME:{}",
                    listing.fileName(), candidates.size(), listed));
}

} // namespace isograd::glsl

#include "glsl/functions.h"

#include "base/text.h"
#include "glsl/dialect.h"
#include "isograd/error.h"

#include <fmt/core.h>

#include <algorithm>

namespace isograd::glsl {
namespace {

class FunctionWriter {
public:
    FunctionWriter(const Module& module, const ProgramSlice& slice, Purpose purpose, const std::string& name,
                   Speller& speller, const Listing& listing)
        : module_(module), slice_(slice), purpose_(purpose), name_(name), speller_(speller), listing_(listing),
          entry_(slice.functions().back()) {}

    std::string run() {
        for (const Function* function : slice_.functions())
            write(*function);
        return text_;
    }

private:
    using enum Statement::Kind;

    template <typename... Arguments>
    void line(fmt::format_string<Arguments...> form, Arguments&&... arguments) {
        text_.append(4 * depth_, ' ').append(fmt::format(form, std::forward<Arguments>(arguments)...)) += '\n';
    }

    std::string typeOf(Id value) { return speller_.type(module_.values.at(value).type); }
    std::string declaration(Id value) { return typeOf(value) + " " + speller_.value(value); }

    /// The parameters and globals that a function hands back.
    std::vector<Id> outputsOf(const Function& function) const {
        std::vector<Id> outputs;
        for (const Parameter& parameter : function.parameters)
            if (parameter.isOutput && slice_.needs(parameter.value))
                outputs.push_back(parameter.value);
        for (const auto& [global, isWritten] : slice_.globalsOf(function.id))
            if (isWritten && &function != entry_)
                outputs.push_back(global);
        return outputs;
    }

    /// In forward mode, Slang leaves the derivative of an `inout` argument undefined if it holds a constant. So outputs
    /// are returned, in a struct.
    std::string declareResult(const Function& function) {
        const bool hasResult = slice_.needsResultOf(function.id);
        if (outputsOf(function).empty())
            return hasResult ? speller_.type(function.resultType) : "void";
        line("\nstruct {}_Results : IDifferentiable\n{{", nameOf(function.id));
        for (const Id output : outputsOf(function))
            line("    {};", speller_.member(module_.values.at(output).type, speller_.value(output)));
        if (hasResult)
            line("    {};", speller_.member(function.resultType, "result"));
        line("}}");
        return nameOf(function.id) + "_Results";
    }

    void writeReturn(const std::string& result) {
        std::vector<std::string> values;
        for (const Id output : outputsOf(*function_))
            values.push_back(speller_.value(output));
        const bool isStruct = !values.empty();
        if (slice_.needsResultOf(function_->id))
            values.push_back(result);
        line("return {};", isStruct ? "{ " + join(values, ", ") + " }" : join(values, ""));
    }

    std::string nameOf(Id function) const {
        return function == entry_->id ? name_ : fmt::format("{}_{}_{}", name_, module_.nameOf(function), function);
    }

    void write(const Function& function) {
        function_ = &function;
        std::vector<std::string> parameters;
        std::set<Id> locals;
        forEachStatement(function.body, [&](const Statement& each) {
            for (const Id operand : slice_.needs(each) ? each.operands : std::vector<Id>())
                if (module_.values.at(operand).kind == SsaValue::Kind::Local && slice_.needs(operand))
                    locals.insert(operand);
        });
        for (const Parameter& parameter : function.parameters) {
            if (slice_.needs(parameter.value))
                parameters.push_back(declaration(parameter.value));
            locals.erase(parameter.value);
        }
        for (const auto& [global, isWritten] : slice_.globalsOf(function.id)) {
            if (&function == entry_)
                locals.insert(global);
            else
                parameters.push_back(declaration(global));
        }
        const std::string result = declareResult(function);
        line("\n{}{} {}({})\n{{", purpose_ == Purpose::Field ? "[ForwardDifferentiable]\n" : "", result,
             nameOf(function.id), join(parameters, ", "));
        ++depth_;
        for (const Id local : locals)
            line("{} = {{}};", declaration(local));
        write(function.body);
        if (function.body.empty() || function.body.back().kind != Return)
            writeReturn("{}");
        --depth_;
        line("}}");
    }

    void write(const Block& block) {
        for (const Statement& statement : block)
            if (slice_.needs(statement))
                write(statement);
    }

    void writeBraced(const Block& block) {
        line("{{");
        ++depth_;
        write(block);
        --depth_;
        line("}}");
    }

    void define(Id result, const std::string& expression) {
        line("let {} : {} = {};", speller_.value(result), typeOf(result), expression);
    }

    void write(const Statement& statement) {
        const std::span operands = statement.operands;
        switch (statement.kind) {
        case Compute:
            return writeCompute(statement);
        case Load:
            return define(statement.result, speller_.place(operands));
        case Store:
            return line("{};", speller_.assignment(operands, purpose_ == Purpose::Field));
        case Call:
            return writeCall(statement);
        case If:
            line("if ({})", speller_.value(operands[0]));
            writeBraced(statement.blocks[0]);
            if (!statement.blocks[1].empty()) {
                line("else");
                writeBraced(statement.blocks[1]);
            }
            return;
        case Loop:
            loops_.push_back(&statement);
            // Forward mode asks for a bound, and ignores it.
            line("{}while (true)", purpose_ == Purpose::Field ? "[MaxIters(1024)] " : "");
            writeBraced(statement.blocks[0]);
            return loops_.pop_back();
        case Switch:
            return writeSwitch(statement);
        case Scope:
            return writeBraced(statement.blocks[0]);
        case Break:
            return line("break;");
        case Continue:
            writeBraced(loops_.back()->blocks[1]);
            return line("continue;");
        case Return:
            return writeReturn(operands.empty() ? "" : speller_.value(operands[0]));
        }
    }

    void writeCompute(const Statement& statement) {
        if (isScreenDerivative(statement) && purpose_ == Purpose::Field)
            throw InputError(listing_.describe(
                statement.line,
                "the field depends on dFdx, dFdy or fwidth, and a point in space has no pixels beside it"));
        const std::optional<std::string> expression =
            isScreenDerivative(statement) && purpose_ == Purpose::Ray ? "0" : speller_.expression(statement);
        if (!expression)
            throw InputError(listing_.describe(statement.line, "this uses a function that WebGL does not have"));
        define(statement.result, purpose_ == Purpose::Field ? *expression : replaceAll(*expression, "no_diff ", ""));
    }

    void writeCall(const Statement& call) {
        std::vector<std::string> arguments;
        const bool isOurs = isSupport(module_, call.function);
        for (size_t i = 0; i < call.operands.size(); ++i)
            if (isOurs || slice_.needs(module_.functions.at(call.function).parameters[i].value))
                arguments.push_back(speller_.value(call.operands[i]));
        for (const auto& [global, isWritten] : isOurs ? std::map<Id, bool>() : slice_.globalsOf(call.function))
            arguments.push_back(speller_.value(global));
        const std::string name =
            isOurs ? "glsl" + module_.nameOf(call.function).substr(kSupportPrefix.size()) : nameOf(call.function);
        const std::string text = name == "glslLevel" && purpose_ != Purpose::Picture
                                     ? "0"
                                     : fmt::format("{}({})", name, join(arguments, ", "));
        const Function& callee = module_.functions.at(call.function);
        const std::vector<Id> outputs = isOurs ? std::vector<Id>() : outputsOf(callee);
        const std::string results = "results" + speller_.value(call.result);
        if (!outputs.empty())
            line("let {} = {};", results, text);
        for (const Id output : outputs) {
            const auto parameter = std::ranges::find(callee.parameters, output, &Parameter::value);
            const Id target =
                parameter == callee.parameters.end() ? output : call.operands[parameter - callee.parameters.begin()];
            line("{} = {}.{};", speller_.value(target), results, speller_.value(output));
        }
        if (slice_.needs(call.result))
            define(call.result, outputs.empty() ? text : results + ".result");
    }

    void writeSwitch(const Statement& statement) {
        line("switch (uint({}))", speller_.value(statement.operands[0]));
        line("{{");
        for (size_t i = 0; i < statement.blocks.size(); ++i) {
            line("{}:", i < statement.literals.size() ? fmt::format("case {}u", statement.literals[i]) : "default");
            writeBraced(statement.blocks[i]);
            line("break;");
        }
        line("}}");
    }

    const Module& module_;
    const ProgramSlice& slice_;
    Purpose purpose_;
    const std::string& name_;
    Speller& speller_;
    const Listing& listing_;
    const Function* entry_;
    const Function* function_ = nullptr;
    std::vector<const Statement*> loops_;
    std::string text_;
    size_t depth_ = 0;
};

} // namespace

std::string writeFunctions(const Module& module, const ProgramSlice& slice, Purpose purpose, const std::string& name,
                           Speller& speller, const Listing& listing) {
    return FunctionWriter(module, slice, purpose, name, speller, listing).run();
}

} // namespace isograd::glsl

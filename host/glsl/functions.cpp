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
    FunctionWriter(const Module& module, const Slice& slice, Purpose purpose, const std::string& name, Speller& speller,
                   const Listing& listing)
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
    std::string declaration(Id value, bool isOutput) {
        return fmt::format("{}{} {}", isOutput ? "inout " : "", typeOf(value), speller_.value(value));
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
                if (module_.values.at(operand).kind == Value::Kind::Local && slice_.needs(operand))
                    locals.insert(operand);
        });
        for (const Parameter& parameter : function.parameters) {
            if (slice_.needs(parameter.value))
                parameters.push_back(declaration(parameter.value, parameter.isOutput));
            locals.erase(parameter.value);
        }
        for (const auto& [global, isWritten] : slice_.globalsOf(function.id)) {
            if (&function == entry_)
                locals.insert(global);
            else
                parameters.push_back(declaration(global, isWritten));
        }
        const std::string result = slice_.needsResultOf(function.id) ? speller_.type(function.resultType) : "void";
        line("\n{}{} {}({})\n{{", purpose_ == Purpose::Field ? "[ForwardDifferentiable]\n" : "", result,
             nameOf(function.id), join(parameters, ", "));
        ++depth_;
        for (const Id local : locals)
            line("{} = {{}};", declaration(local, false));
        write(function.body);
        if (result != "void" && (function.body.empty() || function.body.back().kind != Return))
            line("return {{}};");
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
            return line("{} = {};", speller_.place(operands.first(operands.size() - 1)),
                        speller_.value(operands.back()));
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
            return line("return{};", slice_.needsResultOf(function_->id) ? " " + speller_.value(operands[0]) : "");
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
        define(statement.result, *expression);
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
        if (slice_.needs(call.result))
            define(call.result, text);
        else
            line("{};", text);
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
    const Slice& slice_;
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

std::string writeFunctions(const Module& module, const Slice& slice, Purpose purpose, const std::string& name,
                           Speller& speller, const Listing& listing) {
    return FunctionWriter(module, slice, purpose, name, speller, listing).run();
}

} // namespace isograd::glsl

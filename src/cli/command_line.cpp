#include "cli/command_line.hpp"

#include "base/text.hpp"
#include "cli/command.hpp"

#include <fmt/core.h>

#include <list>

namespace tintype {
namespace {

const std::tuple<const char*, void (*)(Command&), const char*> all_commands[] = {
    {"render", declare_render, "Draw images"},
    {"test", declare_test, "Compare scenes or any program's images with goldens"},
    {"debug", declare_debug, "Look inside the shaders of a scene"},
    {"accept", declare_accept, "Make a test run's saved images the goldens"},
    {"report", declare_report, "Merge the results of shards and platforms"},
    {"compare", declare_compare, "Compare two images, two models, or two folders of them"},
    {"check", declare_check, "Validate scenes and their files, and draw nothing"},
    {"bake", declare_bake, "Turn a scene's lights into lightmaps"},
    {"init", declare_init, "Start a project of scenes or images, with a CI job"},
    {"info", declare_info, "Show what models hold, or else the devices and the driver"},
    {"schema", declare_schema, "Print the JSON Schema of scenes, or of tintype.json"},
};

// CLI11 parses an argument such as [x] as a list, and gives {} and ++ special meanings. Appending a NUL, which no real
// argument has, hides them from it. Each option then removes the NUL with unescape_argument().
std::string escape_argument(const std::string& argument) {
    const bool is_special =
        (argument.starts_with('[') && argument.ends_with(']')) || argument == "{}" || argument == "++";
    return is_special ? argument + '\0' : argument;
}

std::string unescape_argument(const std::string& argument) {
    return argument.substr(0, argument.find('\0'));
}

void unescape_options_of(CLI::App& app) {
    for (CLI::Option* option : app.get_options())
        if (option->get_items_expected_max() > 0) option->transform(unescape_argument);
}

// CLI11 takes its arguments in reverse.
void parse_escaped(CLI::App& app, const std::vector<std::string>& arguments) {
    std::vector<std::string> reversed(arguments.size());
    std::ranges::transform(arguments, reversed.rbegin(), escape_argument);
    app.parse(reversed);
}

Failure usage_failure(const CLI::App& app, const CLI::ParseError& error) {
    const CLI::App& command = app.get_subcommands().empty() ? app : *app.get_subcommands()[0];
    std::vector<std::string> extras = command.remaining();
    std::ranges::transform(extras, extras.begin(), unescape_argument);
    if (extras.empty())
        return bad_usage(error.what(),
                         fmt::format("see `tintype {} --help`", &command == &app ? "" : command.get_name()));
    std::vector<std::string> known;
    if (extras[0].starts_with('-'))
        for (const CLI::Option* option : command.get_options())
            for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
    else
        for (const CLI::App* subcommand : command.get_subcommands({})) known.push_back(subcommand->get_name());
    const char* kind = extras[0].starts_with('-')             ? "unknown option "
                       : !command.get_subcommands({}).empty() ? "unknown command "
                                                              : "unexpected argument ";
    if (!command.get_subcommands({}).empty() && is_input_file(extras[0]))
        return bad_usage("no command", "try `tintype render " + shell_word(extras[0]) + '`');
    if (extras[0] == "-o" && command.get_name() == "test") known = {"--golden", "--out"};
    return bad_usage(kind + in_quotes(extras[0]), suggest(split(extras[0], '=')[0], known));
}

Status parse_and_run(CLI::App& app, const std::list<Command>& commands, int argc, const char* const* argv) {
    try {
        std::vector<std::string> arguments(argv + 1, argv + argc);
        if (argc > 1 && arguments[0] == "help") {
            arguments.erase(arguments.begin());
            arguments.emplace_back("--help");
        }
        parse_escaped(app, arguments);
    } catch (const CLI::Success& request) {
        return Status(app.exit(request));
    } catch (const CLI::ParseError& error) {
        throw usage_failure(app, error);
    }
    for (const Command& command : commands) {
        if (!command.app.parsed()) continue;
        for (const std::function<void()>& step : command.steps) step();
        return command.run();
    }
    throw bad_usage("no command", "try `tintype render scene.json`, or `tintype --help`");
}

}  // namespace

std::vector<std::string> Command::typed(const char* option) const {
    std::vector<std::string> values = app.get_option(option)->results();
    std::ranges::transform(values, values.begin(), unescape_argument);
    return values;
}

void Command::parse(const std::vector<std::string>& arguments) {
    unescape_options_of(app);
    try {
        parse_escaped(app, arguments);
    } catch (const CLI::ParseError& error) {
        if (app.remaining().empty()) throw bad_usage(error.what());
        throw usage_failure(app, error);
    }
    for (const std::function<void()>& step : steps) step();
}

Status run_command_line(int argc, const char* const* argv) {
    CLI::App app{"tintype draws 3D scenes to images with no GPU or display, and tests them against goldens.",
                 "tintype"};
    app.set_version_flag("--version", "tintype " TINTYPE_VERSION);
    app.get_formatter()->column_width(32);
    app.footer("Exit status: 0 done; 1 images differ or a golden is missing; 2 bad input; 3 the machine failed.\n"
               "`tintype COMMAND --help` shows a command's options and examples.");
    app.require_subcommand(0, 1);
    std::list<Command> commands;
    for (const auto& [name, declare, help] : all_commands) {
        declare(commands.emplace_back(Command{*app.add_subcommand(name, help)}));
        unescape_options_of(commands.back().app);
    }
    try {
        return parse_and_run(app, commands, argc, argv);
    } catch (const Failure& failure) {
        for (const Command& command : commands)
            if (command.app.parsed()) command.on_failure(failure);
        throw;
    }
}

}  // namespace tintype

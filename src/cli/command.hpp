#pragma once

#include "cli/option_values.hpp"

// It is slow to compile. The unity build joins this folder's sources, so that is paid once.
#include <CLI/CLI.hpp>

namespace tintype {

// One command: its options, and what runs it.
struct Command {
    CLI::App& app;
    std::vector<std::function<void()>> steps{};  // They turn what was typed into options, in this order, before `run`.
    std::function<Status()> run{};
    std::function<void(const Failure&)> on_failure = [](const Failure&) {};  // Parsing may have stopped anywhere.
    std::vector<std::shared_ptr<void>> kept{};

    // A value for options to write to, which lives as long as the command.
    template <class Value>
    Value& keep(Value first = {}) {
        return *static_cast<Value*>(kept.emplace_back(std::make_shared<Value>(std::move(first))).get());
    }

    CLI::Option* option(const char* name, const char* value_name, auto& value, const char* help) {
        return app.add_option(name, value, help)->type_name(value_name);
    }
    // Each use takes one value, so an input may follow it.
    CLI::Option* repeatable(const char* name, const char* value_name, auto& values, const char* help) {
        return option(name, value_name, values, help)->allow_extra_args(false);
    }
    CLI::Option* flag(const char* name, auto& value, const char* help) { return app.add_flag(name, value, help); }

    void parse(const std::vector<std::string>& arguments);  // For a command that is not the program's.
    void examples(const std::string& lines) { app.footer("Examples:\n" + lines); }
    std::vector<std::string> typed(const char* option) const;  // The option's values, even if parsing has failed.
};

// In shared_options.cpp.
CLI::Validator number_between(double low, double high);
void add_device_option(Command& command, std::string& device);
void add_overwrite_option(Command& command, bool& overwrite);
void add_aov_option(Command& command, SceneOptions& options);
void add_model_options(Command& command, SceneArguments& scene, SceneOptions& options);
void add_scene_options(Command& command, SceneOptions& options);
// The options of every command that runs jobs. They go to `run`, unless --print-scene is given.
BatchOptions& add_batch_options(Command& command, const std::function<Status(const BatchOptions&)>& run);

// In project_options.cpp. The options of one of the project's inputs, under those of the command line. Throws bad
// input.
SceneOptions options_of_input(const ProjectInput& input, const SceneOptions& typed);

// In scene_commands.cpp, test_commands.cpp and init.cpp.
void declare_render(Command& command);
void declare_debug(Command& command);
void declare_check(Command& command);
void declare_bake(Command& command);
void declare_info(Command& command);
void declare_schema(Command& command);
void declare_test(Command& command);
void declare_accept(Command& command);
void declare_report(Command& command);
void declare_compare(Command& command);
void declare_init(Command& command);

}  // namespace tintype

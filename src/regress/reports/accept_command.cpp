#include "regress/reports/accept_command.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

namespace tintype {

AcceptCommand::AcceptCommand(const Results& results, const Path& results_folder)
    : start("tintype accept"), folder(pasteable_word(results_folder.string())), run_id(results.run_id()) {
    if (absolute_normal(results.golden_folder) != absolute_normal("golden"))
        start += " --golden " + pasteable_word(results.golden_folder);
}

std::string AcceptCommand::text(const std::optional<std::string>& name) const {
    const std::string options = fmt::format("{} --from {} --run {}", start, folder, run_id);
    if (!name) return options + " --all";
    // CLI11 treats "++" as the end of the subcommand.
    return options + (name->starts_with('-') || *name == "++" ? " -- " : " ") + pasteable_word(*name);
}

std::string pasteable_word(std::string_view text) {
    const bool survives_markup = valid_utf8(text) == text && text.find("\xEF\xBF\xBE") == std::string_view::npos &&
                                 text.find("\xEF\xBF\xBF") == std::string_view::npos;
    std::string word;
    for (const unsigned char letter : shell_word(text)) {
        // A newline stays, because $(...) would drop it. All of these lie within shell_word()'s single quotes.
        const bool is_control = (letter < 0x20 && letter != '\n') || letter == 0x7F;
        if (is_control || (letter > 0x7F && !survives_markup))
            word += fmt::format(R"sh('"$(printf '\{:03o}')"')sh", letter);
        else
            word += char(letter);
    }
    return word;
}

}  // namespace tintype

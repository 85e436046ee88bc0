#include "scene/format/patch.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <set>

namespace tintype {
namespace {

bool is_named_material(const Json& value, std::string_view key, const Json* materials) {
    return key == "material" && value.string() != nullptr && materials != nullptr &&
           materials->find(*value.string()) != nullptr;
}

// "exp2" becomes {"type": "exp2"}, "wood.png" becomes {"file": "wood.png"}, and true becomes {}.
void expand_shorthand(Json& value) {
    Json::Object members;
    if (const std::string* text = value.string(); text != nullptr && !text->starts_with('#'))
        members.push_back({text->find_first_of("./") == std::string::npos ? "type" : "file", value});
    else if (value.boolean() == nullptr)
        return;
    value = with_origin(std::move(members), value.origin());
}

std::optional<std::size_t> as_index(std::string_view token) {
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(token.begin(), token.end(), index);
    return error == std::errc() && end == token.end() ? std::optional(index) : std::nullopt;
}

std::string text_of(const Json* value) {
    return value != nullptr && value->string() != nullptr ? *value->string() : "";
}

// The key of a member, or the name of an item. An unnamed effect is known by its type.
std::string name_at(const Json& container, std::size_t position, bool holds_effects) {
    if (container.object() != nullptr) return (*container.object())[position].key;
    const Json& item = (*container.array())[position];
    const std::string name = text_of(item.find("name"));
    return name.empty() && holds_effects ? lowercase(text_of(item.string() != nullptr ? &item : item.find("type")))
                                         : name;
}

void merge(Json& target, const Json& patch) {
    if (patch.object() == nullptr) {
        target = patch;
        return;
    }
    if (patch.find("type") == nullptr) expand_shorthand(target);
    if (target.object() == nullptr) target = with_origin(Json::Object{}, patch.origin());

    Json::Object& members = *target.object();
    std::unordered_map<std::string, std::size_t> indices;
    for (std::size_t i = 0; i < members.size(); ++i) indices.emplace(members[i].key, i);
    std::set<std::string> removed;
    for (const auto& [key, value] : *patch.object()) {
        const auto [entry, is_new] = indices.try_emplace(key, members.size());
        if (is_new) members.push_back({key, {}});
        if (value.is_null()) removed.insert(key);
        merge(members[entry->second].value, value);
    }
    std::erase_if(members, [&](const Json::Member& member) { return removed.contains(member.key); });
}

}  // namespace

class Patcher::PointerWalk {
public:
    PointerWalk(Patcher& patcher, const Change& change)
        : document_(patcher.document_), indices_(patcher.indices_), change_(change), current_(&document_) {}

    std::string apply() {
        if (!change_.pointer.starts_with('/'))
            fail("a pointer starts with /",
                 "did you mean " + in_quotes('/' + replace_all(change_.pointer, ".", "/")) + '?');
        std::vector<std::string> tokens = split(change_.pointer.substr(1), '/');
        if (tokens.size() > limits::json_depth) fail("the pointer is nested past the limit");
        for (std::string& token : tokens) token = replace_all(replace_all(token, "~1", "/"), "~0", "~");
        bool sets = true;
        for (std::size_t i = 0; i < tokens.size() && sets; ++i) sets = step(tokens[i], i + 1 == tokens.size());
        if (!sets || may_rename()) indices_.clear();
        if (sets) *current_ = change_.value;
        return current_pointer_;
    }

private:
    // Whether setting the value could give any item or member another name.
    bool may_rename() const {
        const auto holds_names = [](const Json& value) {
            const Json::Array* items = value.array();
            return value.object() != nullptr || (items != nullptr && std::ranges::any_of(*items, [](const Json& item) {
                                                     return item.number() == nullptr;
                                                 }));
        };
        return key_ == "name" || key_ == "type" || current_pointer_.starts_with("/effects") || holds_names(*current_) ||
               holds_names(change_.value);
    }

    // The indices of the current value's items or members that have this name.
    std::vector<std::size_t> positions_of(const std::string& name) {
        const std::size_t size = current_->array() != nullptr ? current_->array()->size() : current_->object()->size();
        constexpr std::size_t longest_unindexed = 32;
        std::vector<std::size_t> positions;
        if (size <= longest_unindexed) {
            for (std::size_t i = 0; i < size; ++i)
                if (name_at(*current_, i, current_pointer_ == "/effects") == name) positions.push_back(i);
            return positions;
        }
        NameIndex& index = indices_[current_pointer_];
        for (; index.indexed < size; ++index.indexed)
            index.positions.emplace(name_at(*current_, index.indexed, current_pointer_ == "/effects"), index.indexed);
        const auto [first, last] = index.positions.equal_range(name);
        std::transform(first, last, std::back_inserter(positions), [](const auto& entry) { return entry.second; });
        return positions;
    }

    // Moves to the child, or returns false when nothing is left to do.
    bool step(const std::string& token, bool is_last) {
        const bool removes = change_.value.is_null();
        if (is_named_material(*current_, key_, document_.find("materials")))
            fail("this material is a name", "change " + child_pointer("/materials", *current_->string()) + " instead");
        if (current_->is_null() && !removes && as_index(token) > 0U && current_pointer_.rfind('/') > 0)
            fail(fmt::format("{} is not set, so it has no item {}", current_pointer_, token), "set all of it");
        const bool is_list = token == "0" || token == "-" || current_pointer_ == "/objects";
        if (current_->is_null())
            *current_ = with_origin(is_list ? Json(Json::Array{}) : Json(Json::Object{}), change_.value.origin());
        expand_shorthand(*current_);

        if (Json::Array* items = current_->array()) {
            const std::size_t index = find_item(*items, token);
            current_pointer_ = child_pointer(current_pointer_, index);
            if (removes && index == items->size()) return false;
            if (removes && is_last) {
                items->erase(items->begin() + std::ptrdiff_t(index));
                return false;
            }
            current_ = index < items->size() ? &(*items)[index] : &items->emplace_back();
        } else if (current_->object() != nullptr) {
            const std::vector<std::size_t> found = positions_of(token);
            Json* child = found.empty() ? nullptr : &(*current_->object())[found[0]].value;
            current_pointer_ = child_pointer(current_pointer_, token);
            if (removes && (is_last || child == nullptr)) {
                current_->erase(token);
                return false;
            }
            current_ = child != nullptr ? child : &current_->object()->emplace_back(Json::Member{token, {}}).value;
        } else {
            fail(fmt::format("{} is {}, which has no {}", current_pointer_, current_->kind(), in_quotes(token)));
        }
        key_ = token;
        return true;
    }

    std::size_t find_item(const Json::Array& items, const std::string& token) {
        const std::vector<std::size_t> matches = token.empty() ? std::vector<std::size_t>() : positions_of(token);
        if (matches.size() == 1) return matches[0];
        if (matches.size() > 1)
            fail(fmt::format("{} items of {} are named {}", matches.size(), current_pointer_, in_quotes(token)),
                 "give each its own name, or use an index");
        const std::optional<std::size_t> index = token == "-" ? items.size() : as_index(token);
        if (!index) {
            std::vector<std::string> names;
            for (std::size_t i = 0; i < items.size(); ++i)
                names.push_back(name_at(*current_, i, current_pointer_ == "/effects"));
            std::erase(names, "");
            fail(fmt::format("nothing in {} is named {}", current_pointer_, in_quotes(token)), suggest(token, names));
        }
        if (*index > items.size())
            fail(fmt::format("{} has only {}", current_pointer_, counted(std::ssize(items), "item")));
        return *index;
    }

    [[noreturn]] void fail(std::string message, std::string hint = {}) const {
        throw bad_input({change_.value.origin().of_key(), change_.pointer, std::move(message), std::move(hint)});
    }

    Json& document_;
    std::map<std::string, NameIndex>& indices_;
    const Change& change_;
    Json* current_;
    std::string key_;
    std::string current_pointer_;
};

Json with_origin(Json value, const Origin& origin) {
    value.set_origin(origin);
    return value;
}

std::string Patcher::apply(const Change& change) {
    return PointerWalk(*this, change).apply();
}

std::string apply_change(Json& document, const Change& change) {
    return Patcher(document).apply(change);
}

void merge_patch(Json& document, const Json& patch) {
    merge(document, patch);
    document.set_origin(patch.origin());  // Errors about the whole scene name the file that was asked for.
}

}  // namespace tintype

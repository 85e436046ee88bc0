#include "glsl/spirv.hpp"

#include "base/diagnostics.hpp"
#include "base/hash.hpp"
#include "base/profile.hpp"
#include "base/text.hpp"
#include "glsl/probe_library.hpp"
#include "glsl/vulkan.hpp"

#include <fmt/core.h>
#include <spirv-tools/libspirv.hpp>
#include <spirv_cross/spirv_glsl.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <span>

namespace tintype::glsl {
namespace {

namespace cross = spirv_cross;

constexpr std::size_t header_words = 5;

std::optional<std::string_view> missing_capability(std::uint32_t capability) {
    static const std::map<std::uint32_t, std::string_view> features{
        {spv::CapabilityRayQueryKHR, "ray queries"},
        {spv::CapabilityRayTracingKHR, "ray tracing"},
        {spv::CapabilityRayTracingNV, "ray tracing"},
        {spv::CapabilityMeshShadingEXT, "mesh shaders"},
        {spv::CapabilityMeshShadingNV, "mesh shaders"},
        {spv::CapabilityPhysicalStorageBufferAddresses, "buffer references"},
        {spv::CapabilityMultiView, "multiview"},
        {spv::CapabilityFragmentShadingRateKHR, "variable shading rates"},
        {spv::CapabilityFragmentBarycentricKHR, "barycentric coordinates"},
        {spv::CapabilityRuntimeDescriptorArray, "descriptor indexing"},
        {spv::CapabilitySampledImageArrayNonUniformIndexing, "descriptor indexing"},
        {spv::CapabilitySparseResidency, "sparse textures"},
        {spv::CapabilityKernel, "OpenCL's kernels"}};
    const auto found = features.find(capability);
    return found == features.end() ? std::nullopt : std::optional(found->second);
}

// Refuses what OpenGL lacks, and drops the instructions that do not affect the result, such as debugPrintfEXT.
std::vector<std::uint32_t> runnable_part(const std::vector<std::uint32_t>& words, const std::string& file) {
    std::vector<std::uint32_t> kept(words.begin(), words.begin() + header_words);
    std::set<std::uint32_t> non_semantic_sets;
    for (std::size_t at = header_words; at < words.size(); at += words[at] >> spv::WordCountShift) {
        const std::span instruction(&words[at], words[at] >> spv::WordCountShift);
        const std::uint32_t op = instruction[0] & spv::OpCodeMask;
        if (const auto feature = op == spv::OpCapability ? missing_capability(instruction[1]) : std::nullopt)
            throw bad_file(file, not_in_opengl(*feature));
        if (op == spv::OpExtInstImport &&
            std::string_view(reinterpret_cast<const char*>(&instruction[2])).starts_with("NonSemantic."))
            non_semantic_sets.insert(instruction[1]);
        else if (op != spv::OpExtInst || !non_semantic_sets.contains(instruction[3]))
            kept.insert(kept.end(), instruction.begin(), instruction.end());
    }
    return kept;
}

class SpirvTranslator {
public:
    SpirvTranslator(std::vector<std::uint32_t> words, Stage stage, const std::string& file)
        : compiler_(std::move(words)), stage_(stage), file_(file) {}

    Translation run(const std::map<std::string, double>& constants) {
        choose_entry_point();
        specialise(constants);
        const cross::ShaderResources resources = compiler_.get_shader_resources();
        for (const auto* blocks :
             {&resources.uniform_buffers, &resources.storage_buffers, &resources.push_constant_buffers})
            for (const cross::Resource& block : *blocks) rename_block(block);
        for (const auto* textures :
             {&resources.sampled_images, &resources.separate_images, &resources.separate_samplers,
              &resources.storage_images, &resources.subpass_inputs})
            for (const cross::Resource& texture : *textures) name_texture(texture);
        for (const cross::Resource& input : resources.stage_inputs) name_stage_input(input);
        combine_samplers();

        // Vulkan lets a stage declare an input that the one before does not write, if it does not use it.
        auto used = compiler_.get_active_interface_variables();
        for (const cross::Resource& output : resources.stage_outputs) used.insert(output.id);
        compiler_.set_enabled_interface_variables(std::move(used));
        cross::CompilerGLSL::Options options;
        options.version = 450;
        options.force_zero_initialized_variables = true;
        options.vertex.support_nonzero_base_instance = false;
        compiler_.set_common_options(options);
        const std::string text = compiler_.compile();
        result_.glsl = text.substr(text.find('\n') + 1);
        return std::move(result_);
    }

private:
    void choose_entry_point() {
        std::vector<std::string> names;
        // The two list the stages in the same order.
        const auto model = spv::ExecutionModel(stage_);
        for (const cross::EntryPoint& entry : compiler_.get_entry_points_and_stages())
            if (entry.execution_model == model) names.push_back(entry.name);
        if (names.empty()) throw bad_file(file_, fmt::format("the file holds no {} shader", stage_name(stage_)));
        if (names.size() > 1 && std::ranges::count(names, "main") == 0)
            throw bad_file(file_,
                           fmt::format("the file holds several {} shaders: {}", stage_name(stage_), join(names, ", ")),
                           "compile each entry point to a file of its own");
        compiler_.set_entry_point(names.size() > 1 ? "main" : names[0], model);
    }

    void specialise(const std::map<std::string, double>& values) {
        for (const cross::SpecializationConstant& entry : compiler_.get_specialization_constants()) {
            for (const std::string& key : {std::to_string(entry.constant_id), compiler_.get_name(entry.id)}) {
                if (!key.empty()) result_.constants.insert(key);
                if (values.contains(key)) set_constant(compiler_.get_constant(entry.id), key, values.at(key));
            }
        }
    }

    void set_constant(cross::SPIRConstant& constant, const std::string& key, double value) const {
        using Type = cross::SPIRType;
        const Type::BaseType type = compiler_.get_type(constant.constant_type).basetype;
        const double least = type == Type::Int ? -0x1p31 : 0;
        auto& stored = constant.m.c[0].r[0];
        if (type == Type::Float)
            stored.f32 = float(value);
        else if (type == Type::Double)
            stored.f64 = value;
        else if (value == std::floor(value) && value >= least && value < least + 0x1p32)
            stored.u32 = std::uint32_t(std::int64_t(value));
        else
            throw bad_file(file_, "the constant " + in_quotes(key) + " takes a whole number within its type's range");
    }

    // It does not depend on the order of the resources, which instrumenting changes.
    std::string new_name(const Alias& alias) {
        std::string name =
            fmt::format("tintype_{}_{}", stage_name(stage_),
                        content_hash(alias.name + ' ' + alias.instance + ' ' + alias.sampler).substr(0, 8));
        while (result_.aliases.contains(name)) name += 'x';
        result_.aliases[name] = alias;
        return name;
    }

    // A file without debug information has no names, so its resources go by their set and binding.
    std::string take_binding_name(const cross::Resource& resource) {
        std::string name =
            compiler_.has_decoration(resource.id, spv::DecorationBinding)
                ? fmt::format("set{}_binding{}", compiler_.get_decoration(resource.id, spv::DecorationDescriptorSet),
                              compiler_.get_decoration(resource.id, spv::DecorationBinding))
                : "push";
        compiler_.unset_decoration(resource.id, spv::DecorationDescriptorSet);
        compiler_.unset_decoration(resource.id, spv::DecorationBinding);
        return name;
    }

    // Compilers of other languages write names such as "type.Camera".
    static std::string as_identifier(std::string name) {
        std::ranges::replace_if(
            name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
        return name;
    }

    void name_members(cross::TypeID id, int depth = 0) {
        constexpr int deepest = 32;
        const cross::SPIRType& type = compiler_.get_type(id);
        for (std::uint32_t i = 0; i < type.member_types.size() && depth < deepest; ++i) {
            if (compiler_.get_member_name(type.self, i).empty())
                compiler_.set_member_name(type.self, i, fmt::format("member{}", i));
            result_.inputs.insert(compiler_.get_member_name(type.self, i));
            name_members(type.member_types[i], depth + 1);
        }
    }

    void rename_block(const cross::Resource& block) {
        Alias alias{as_identifier(compiler_.get_name(block.base_type_id)), as_identifier(compiler_.get_name(block.id))};
        if (const std::string by_binding = take_binding_name(block); alias.name.empty()) alias.name = by_binding;
        if (alias.name == probe_block) return;
        result_.inputs.insert({alias.name, alias.instance});
        name_members(block.base_type_id);
        // Blocks may share a type. SPIRV-Cross then names the later ones after their instances.
        if (renamed_types_.insert(block.base_type_id).second) compiler_.set_name(block.base_type_id, new_name(alias));
        compiler_.set_name(block.id, new_name(alias));
    }

    void name_texture(const cross::Resource& texture) {
        const std::string by_binding = take_binding_name(texture), own = as_identifier(compiler_.get_name(texture.id));
        compiler_.set_name(texture.id, own.empty() ? by_binding : own);
        result_.inputs.insert(compiler_.get_name(texture.id));
    }

    void name_stage_input(const cross::Resource& input) {
        const std::string own = as_identifier(compiler_.get_name(input.id));
        if (stage_ == Stage::vertex)
            compiler_.set_name(
                input.id, !own.empty()
                              ? own
                              : fmt::format("location{}", compiler_.get_decoration(input.id, spv::DecorationLocation)));
        result_.inputs.insert(as_identifier(compiler_.get_name(input.id)));
    }

    void combine_samplers() {
        const cross::VariableID stand_in = compiler_.build_dummy_sampler_for_combined_images();
        compiler_.build_combined_image_samplers();
        for (const cross::CombinedImageSampler& pair : compiler_.get_combined_image_samplers())
            compiler_.set_name(
                pair.combined_id,
                new_name({.name = compiler_.get_name(pair.image_id),
                          .sampler = pair.sampler_id == stand_in ? "" : compiler_.get_name(pair.sampler_id)}));
    }

    cross::CompilerGLSL compiler_;
    Stage stage_;
    const std::string& file_;
    std::set<std::uint32_t> renamed_types_;
    Translation result_;
};

}  // namespace

bool is_spirv(std::string_view bytes) {
    return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

std::vector<std::uint32_t> read_spirv(std::string_view bytes, const std::string& file) {
    if (bytes.size() % 4 != 0) throw bad_file(file, "not valid SPIR-V: the file is cut short");
    std::vector<std::uint32_t> words(bytes.size() / 4);
    std::memcpy(words.data(), bytes.data(), bytes.size());
    if (words[0] != spv::MagicNumber)
        for (std::uint32_t& word : words) word = __builtin_bswap32(word);
    spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
    std::string problem;
    tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
        if (problem.empty()) problem = split(message, '\n')[0];
    });
    if (!tools.Validate(words)) throw bad_file(file, "not valid SPIR-V: " + problem);
    return words;
}

Translation translate_spirv(std::vector<std::uint32_t> words, Stage stage,
                            const std::map<std::string, double>& constants, const std::string& file) {
    const ProfileScope phase("translate Vulkan shaders");
    try {
        words = runnable_part(words, file);
        Translation result = SpirvTranslator(std::move(words), stage, file).run(constants);
        result.inputs.erase("");
        return result;
    } catch (const cross::CompilerError& error) {
        throw bad_file(file, std::string("OpenGL cannot run this shader: ") + error.what());
    }
}

}  // namespace tintype::glsl

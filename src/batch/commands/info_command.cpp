#include "batch/commands/info_command.hpp"

#include "base/json_view.hpp"
#include "base/machine.hpp"
#include "batch/workers/pool.hpp"
#include "gl/device.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

Json device_record(const gl::DeviceInfo& info) {
    if (!info.problem.empty())
        return Json::Object{{"index", info.index}, {"platform", info.platform}, {"problem", info.problem}};
    return Json::Object{{"index", info.index},       {"platform", info.platform}, {"kind", info.is_cpu ? "cpu" : "gpu"},
                        {"renderer", info.renderer}, {"vendor", info.vendor},     {"version", info.version}};
}

Outcome query_machine(const std::string& choice) {
    const AvailableResources machine = available_resources();
    gl::configure_driver(1, 1);
    gl::prepare_for_device(choice);
    Json::Array devices;
    for (const gl::DeviceInfo& info : gl::list_devices()) devices.push_back(device_record(info));
    Outcome outcome{.details = Json::Object{{"version", TINTYPE_VERSION},
                                            {"cores", machine.cores},
                                            {"memory_mib", machine.memory >> 20},
                                            {"devices", std::move(devices)}}};
    try {
        const gl::Device device(choice);
        Json::Object limits;
        for (const auto& [name, value] : device.limits()) limits.push_back({name, value});
        outcome.details.set("selected", device_record(device.context().info()));
        outcome.details.set("limits", std::move(limits));
        outcome.diagnostics = device.context().warnings();
    } catch (const Failure& failure) {
        outcome.fail(failure);
    }
    return outcome;
}

std::string info_text(const JsonView& info) {
    std::string text = fmt::format("tintype {}\nmachine: {} cores, {} MiB\ndevices:\n", TINTYPE_VERSION,
                                   info["cores"].count(), info["memory_mib"].count());
    for (const JsonView& device : info["devices"].items())
        text += fmt::format("  {}: {} ({} platform)\n", device["index"].count(),
                            device["problem"] ? "unusable: " + device["problem"].string()
                                              : device["kind"].string() + ", " + device["renderer"].string(),
                            device["platform"].string());
    if (const JsonView selected = info["selected"])
        text += fmt::format("selected: device {}\n  renderer: {}\n  vendor: {}\n  OpenGL: {}\nlimits:\n",
                            selected["index"].count(), selected["renderer"].string(), selected["vendor"].string(),
                            selected["version"].string());
    for (const std::string& name : info["limits"].keys())
        text += fmt::format("  {}: {}\n", name, info["limits"][name].count());
    return text;
}

}  // namespace

Status run_info(const std::string& choice, bool json) {
    // In a worker, because a broken driver may crash.
    Outcome result;
    run_pool({}, {.count = 1,
                  .run = [&](std::size_t, const Progress&) { return query_machine(choice); },
                  .name = [](std::size_t) { return "info"; },
                  .deliver = [&](std::size_t, Outcome outcome) { result = std::move(outcome); }});
    if (result.details.find("devices") != nullptr)
        write_standard_output(json ? to_compact_json(result.details) + '\n' : info_text(JsonView(result.details)));
    for (const Diagnostic& diagnostic : result.diagnostics) fmt::print(stderr, "{}\n", to_string(diagnostic));
    return result.status;
}

}  // namespace tintype

#include "trace/bvh.hpp"

#include "base/diagnostics.hpp"
#include "trace/embree_api.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <map>

namespace tintype::trace {
namespace {

// Embree and its task library take longer to load than a small image takes to draw, so they are not linked.
class Embree {
    void* library_ = open();

    static void* open() {
        void* library = dlopen(fmt::format("libembree{0}.so.{0}", RTC_VERSION_MAJOR).c_str(), RTLD_NOW);
        if (library == nullptr) throw machine_failure(std::string("traced light needs Embree: ") + dlerror());
        return library;
    }

public:
// NOLINTNEXTLINE(bugprone-macro-parentheses): The argument is the name of a member.
#define EMBREE_FUNCTION(name) decltype(&::name) name = reinterpret_cast<decltype(&::name)>(dlsym(library_, #name))
    EMBREE_FUNCTION(rtcAttachGeometryByID);
    EMBREE_FUNCTION(rtcCommitGeometry);
    EMBREE_FUNCTION(rtcCommitScene);
    EMBREE_FUNCTION(rtcGetDeviceError);
    EMBREE_FUNCTION(rtcGetDeviceProperty);
    EMBREE_FUNCTION(rtcIntersect8);
    EMBREE_FUNCTION(rtcNewDevice);
    EMBREE_FUNCTION(rtcNewGeometry);
    EMBREE_FUNCTION(rtcNewScene);
    EMBREE_FUNCTION(rtcOccluded8);
    EMBREE_FUNCTION(rtcReleaseGeometry);
    EMBREE_FUNCTION(rtcReleaseScene);
    EMBREE_FUNCTION(rtcSetGeometryInstancedScene);
    EMBREE_FUNCTION(rtcSetGeometryMask);
    EMBREE_FUNCTION(rtcSetGeometryTransform);
    EMBREE_FUNCTION(rtcSetNewGeometryBuffer);
    EMBREE_FUNCTION(rtcSetSceneFlags);
#undef EMBREE_FUNCTION

    // One thread builds the same hierarchy every time, and so equal distances are always resolved in the same way.
    RTCDevice device = rtcNewDevice("threads=1");

    Embree() {
        check();
        if (rtcGetDeviceProperty(device, RTC_DEVICE_PROPERTY_RAY_MASK_SUPPORTED) == 0)
            throw machine_failure("traced light needs an Embree that was built with ray masks");
    }

    void check() const {
        const RTCError error = rtcGetDeviceError(device);
        if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
        if (error != RTC_ERROR_NONE) throw machine_failure("Embree failed with error " + std::to_string(error));
    }
};

const Embree& embree() {
    static const Embree library;
    return library;
}

EmbreeScene new_scene() {
    EmbreeScene scene(embree().rtcNewScene(embree().device), embree().rtcReleaseScene);
    embree().rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_ROBUST);  // No ray slips between two triangles.
    return scene;
}

void attach(const EmbreeScene& scene, RTCGeometry geometry, unsigned id, unsigned mask) {
    embree().rtcSetGeometryMask(geometry, mask);
    embree().rtcCommitGeometry(geometry);
    embree().rtcAttachGeometryByID(scene.get(), geometry, id);
    embree().rtcReleaseGeometry(geometry);
}

void commit(const EmbreeScene& scene) {
    embree().rtcCommitScene(scene.get());
    embree().check();
}

RTCGeometry triangles_of(const Mesh& mesh, const glm::mat4x3& transform) {
    RTCGeometry geometry = embree().rtcNewGeometry(embree().device, RTC_GEOMETRY_TYPE_TRIANGLE);
    auto* positions = static_cast<glm::vec3*>(embree().rtcSetNewGeometryBuffer(
        geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(glm::vec3), mesh.positions.size()));
    auto* indices = static_cast<std::uint32_t*>(embree().rtcSetNewGeometryBuffer(
        geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof(std::uint32_t), mesh.triangle_count()));
    embree().check();
    for (const glm::vec3& position : mesh.positions) *positions++ = transform * glm::vec4(position, 1);
    for (std::size_t i = 0; i < 3 * mesh.triangle_count(); ++i) indices[i] = mesh.vertex_at(i);
    return geometry;
}

EmbreeScene scene_of(const Mesh& mesh, BvhCache& cache) {
    if (const EmbreeScene* cached = cache.find(mesh.key)) return *cached;
    EmbreeScene scene = new_scene();
    attach(scene, triangles_of(mesh, glm::mat4x3(1)), 0, ~0U);
    commit(scene);
    constexpr std::size_t bytes_per_triangle = 100;
    cache.insert(mesh.key, scene, bytes_per_triangle * mesh.triangle_count());
    return scene;
}

// The one place where versions 3 and 4 differ.
template <class Function, class Query>
void run_query(Function function, const int* valid, RTCScene scene, Query& query) {
#if RTC_VERSION_MAJOR >= 4
    function(valid, scene, &query, nullptr);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    function(valid, scene, &context, &query);
#endif
}

}  // namespace

// Rays are fastest in one flat hierarchy, so small meshes are copied into it. A large or often repeated mesh gets one
// of its own, which lasts from frame to frame, unless it has no key to be found by.
Bvh::Bvh(std::span<const Instance> instances, BvhCache& cache) : scene_(new_scene()) {
    std::map<const Mesh*, std::size_t> triangles;
    for (const Instance& instance : instances) triangles[instance.mesh] += instance.mesh->triangle_count();
    std::size_t flat_budget = 100'000;
    std::map<const Mesh*, EmbreeScene> own_scenes;
    for (unsigned id = 0; id < instances.size(); ++id) {
        const Instance& instance = instances[id];
        const auto [own, is_new] = own_scenes.try_emplace(instance.mesh);
        if (is_new && !instance.mesh->key.empty()) {
            if (triangles[instance.mesh] <= flat_budget / 2)
                flat_budget -= triangles[instance.mesh];
            else
                own->second = scene_of(*instance.mesh, cache);
        }
        // An instance needs a transform that can be inverted.
        if (!own->second || !std::isnormal(glm::determinant(glm::mat3(instance.transform)))) {
            attach(scene_, triangles_of(*instance.mesh, instance.transform), id, instance.mask);
            continue;
        }
        RTCGeometry geometry = embree().rtcNewGeometry(embree().device, RTC_GEOMETRY_TYPE_INSTANCE);
        embree().rtcSetGeometryInstancedScene(geometry, own->second.get());
        embree().rtcSetGeometryTransform(geometry, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, &instance.transform);
        attach(scene_, geometry, id, instance.mask);
    }
    commit(scene_);
}

void Bvh::intersect(const int* valid, RTCRayHit8& rays) const {
    run_query(embree().rtcIntersect8, valid, scene_.get(), rays);
}

void Bvh::occlude(const int* valid, RTCRay8& rays) const {
    run_query(embree().rtcOccluded8, valid, scene_.get(), rays);
}

}  // namespace tintype::trace

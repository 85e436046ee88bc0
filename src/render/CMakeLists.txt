tintype_library(render
    SOURCES combinations.cpp prefetch.cpp renderer.cpp
            bake/lightmap_baker.cpp
            core/drawable.cpp core/mesh_cache.cpp core/program_cache.cpp core/render_context.cpp core/render_scene.cpp
            core/pass_outputs.cpp core/shader_options.cpp core/tiles.cpp core/view.cpp
            debug/expected_values.cpp debug/inspector.cpp debug/invocation_picker.cpp debug/non_finite_finder.cpp
            debug/probed_value.cpp debug/tracer.cpp debug/value_imager.cpp
            drawables/built_in_drawable.cpp drawables/glsl_drawable.cpp drawables/lightmap_binder.cpp
            drawables/scene_builder.cpp
            effects/blurs.cpp effects/chain.cpp effects/cube_lut.cpp effects/effect_context.cpp
            effects/screen_effects.cpp effects/user_effects.cpp
            frame_loop/image_renderer.cpp frame_loop/motion_vectors.cpp frame_loop/panorama.cpp frame_loop/sample_loop.cpp
            frame_loop/image_plan.cpp frame_loop/sub_view.cpp
            geometry/motion.cpp geometry/particles.cpp geometry/variants.cpp
            lighting/environment.cpp lighting/fog.cpp lighting/lights.cpp
            materials/material_shader.cpp
            passes/aov_pass.cpp passes/deferred.cpp passes/frame.cpp passes/packed_surface.cpp passes/refraction.cpp passes/scene_lighting.cpp
            passes/transparency.cpp
            pipeline/capture_layout.cpp pipeline/compiled_pass.cpp pipeline/compute_passes.cpp pipeline/history.cpp
            pipeline/inspected_run.cpp pipeline/material_draw.cpp pipeline/pass_attachments.cpp
            pipeline/pass_checks.cpp pipeline/pass_layout.cpp pipeline/pass_run.cpp
            pipeline/pass_view.cpp pipeline/pass_writes.cpp pipeline/pipeline_resources.cpp pipeline/pipeline_plan.cpp
            pipeline/lit_scene.cpp pipeline/pass_calls.cpp pipeline/pipeline_state.cpp pipeline/simulation.cpp
            pipeline/step_inputs.cpp
            rays/ray_maps.cpp rays/ray_scene.cpp rays/shader_shapes.cpp rays/traced_frame.cpp rays/traced_image.cpp
            shadows/light_shadows.cpp shadows/map_fitting.cpp shadows/masks.cpp
            textures/maps.cpp textures/texture_loader.cpp
            user_shaders/built_in_uniforms.cpp user_shaders/declared_keys.cpp user_shaders/default_vertex.cpp
            user_shaders/hooks.cpp user_shaders/light_view.cpp user_shaders/mesh_attributes.cpp user_shaders/mesh_draw.cpp
            user_shaders/shader_interface.cpp user_shaders/source.cpp user_shaders/stage_text.cpp
            user_shaders/uniform_values.cpp user_shaders/user_geometry.cpp user_shaders/user_inputs.cpp
            user_shaders/user_draw.cpp user_shaders/user_program.cpp user_shaders/user_textures.cpp
    HOT core/readback.cpp
        effects/backdrop.cpp effects/color_effects.cpp
        frame_loop/accumulator.cpp frame_loop/ground_shadow.cpp
        geometry/small_triangles.cpp
        passes/fragment_list.cpp
        rays/fragments.cpp
    PUBLIC tintype_trace tintype_gl)
# Otherwise GCC does not vectorise loops that compare floats.
target_compile_options(tintype_render_hot PRIVATE -fno-trapping-math)

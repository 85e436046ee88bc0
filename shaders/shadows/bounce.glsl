// An estimate of the light that comes from whatever hides the sky. It is dear, so each sample follows only one of its
// blockers, chosen by weight (Chao, "A General Purpose Unequal Probability Sampling Plan", 1982).
uniform sampler2DArray u_sky_colors;  // See outputs/blocker.glsl.

Blocker g_chosen = Blocker(0.0, vec3(0.0), vec3(0.0), vec3(0.0, 1.0, 0.0));
vec3 g_chosen_tint = vec3(0.0);
float g_offered = 0.0;
float g_lot = 0.0;  // From 0 up to 1.

// `weight` is the share of the blocker's light that reaches the eye.
void offer_blocker(Blocker blocker, vec3 weight) {
    float size = max(largest(weight), 0.0);
    if (g_offered == 0.0) g_lot = sample_in_cube(vec3(0.618034)).z;
    g_offered += size;
    float chance = size / max(g_offered, 1e-30);
    bool is_taken = g_lot < chance;
    g_lot = is_taken ? g_lot / chance : (g_lot - chance) / max(1.0 - chance, 1e-30);
    if (is_taken) {
        g_chosen = blocker;
        g_chosen_tint = weight / size;
    }
}

// 1 or 0. Pixels that have no blocker all read one texel, which stays in the processor's cache.
float sees(vec4 cell, vec3 point) {
    float is_wanted = g_offered > 0.0 ? 1.0 : 0.0;
    point *= frame_around(cell.xyz);
    return step(height_at(is_wanted * point.xy, is_wanted * floor(cell.w)), point.z);
}

vec4 random_cell_above(vec3 normal) {
    vec2 aside = 0.9 * sample_in_disc(vec2(0.6457513, 0.2360680));
    return cell_toward(frame_around(normal) * vec3(aside, sqrt(1.0 - dot(aside, aside))));
}

// The shares in it were fitted to path-traced images.
vec3 light_from_blocker(Blocker blocker) {
    vec4 stored = textureLod(u_sky_colors, blocker.texel, 0.0);
    vec3 own = min(g_receiver.color, 1.0), color = mix(own, stored.rgb * stored.rgb, stored.a);

    // A thin blocker is lit as the space before it is. That space lies inside a thick one, which is taken to be nearly
    // as open as the receiver. Either way, a closed room stays dark.
    const float KINSHIP = 0.8;
    float clearance = 1.5 / u_sky_sizes.y;
    vec3 here = receiver_point() + clearance * g_receiver.face_normal;
    vec3 there = receiver_point() + clearance * blocker.normal + 0.55 * blocker.offset;
    vec3 light = environment_diffuse(blocker.normal) *
                 max(sees(random_cell_above(blocker.normal), there), KINSHIP * sees(random_cell_above(g_receiver.face_normal), here));
#ifdef SUN_CELLS
    // A smooth metal sends the sun one way only. A blocker of the receiver's colour is likely of its material.
    float matte = 1.0 - g_receiver.metallic * (1.0 - g_receiver.roughness) * saturate(1.5 - 8.0 * distance(color, own));
    vec4 sun = u_sun_taps[sample_in_pass()];
    light += u_sun_light * matte * saturate(0.2 + 0.8 * dot(blocker.normal, u_sun_direction)) * max(sees(sun, there), KINSHIP * sees(sun, here));
#endif
    return light * color / (1.0 - 0.25 * own * color);  // Some of it goes to and fro.
}

// Of the blockers that were offered since the last call.
vec3 take_bounced_light() {
    vec3 light = vec3(0.0);
#ifndef WITHOUT_BOUNCE
    if (g_offered > 0.0) light = g_offered * g_chosen_tint * light_from_blocker(g_chosen);
#endif
    g_offered = 0.0;
    return light;
}

// An estimate of the light that comes from whatever hides the sky. It is dear, so each sample follows only one of its
// blockers, chosen by weight (Chao, "A General Purpose Unequal Probability Sampling Plan", 1982).
uniform sampler2DArray u_sky_colors;  // See outputs/blocker.glsl.

Blocker g_chosen = Blocker(0.0, vec3(0.0), vec3(0.0), vec3(0.0, 1.0, 0.0));
vec3 g_chosen_tint = vec3(0.0);
float g_offered = 0.0;

// `weight` is the share of the blocker's light that reaches the eye.
void offer_blocker(Blocker blocker, vec3 weight) {
    float size = max(max_component(weight), 0.0);
    g_offered += size;
    float chance = size / max(g_offered, 1e-30);
    bool is_taken = g_lot < chance;
    g_lot = is_taken ? g_lot / chance : (g_lot - chance) / max(1.0 - chance, 1e-30);
    if (is_taken) {
        g_chosen = blocker;
        g_chosen_tint = weight / size;
    }
}

// Pixels that have no blocker all read one texel, which stays in the processor's cache.
vec3 texel_at(SkyMap map, vec3 point) { return g_offered > 0.0 ? texel_of(map, (point * map.frame).xy) : vec3(0.0); }

// Whether the cell lights a point just off a surface: 1 or 0.
float sees(vec4 cell, vec3 point, vec3 normal) {
    SkyMap map = map_for(cell, point);
    point += normal * (2.5 * half_texel(map));
#ifdef SKY_FLOOR
    vec3 to_floor;
    if (meets_floor(cell, point, cell.xyz, to_floor)) return 0.0;
#endif
    return step(height_at(texel_at(map, point)), dot(point, cell.xyz));
}

vec4 random_cell_above(vec3 normal) {
    vec2 aside = 0.9 * g_in_sky;
    return cell_toward(frame_around(normal) * vec3(aside, sqrt(1.0 - dot(aside, aside))));
}

// A thin blocker is lit as the space before it is, and a cell that lights it also shows the colour that faces the
// receiver. That space lies inside a solid, which is taken to be nearly as open as the receiver. Either way, a closed
// room stays dark. The shares were fitted to path-traced images.
vec3 light_from_blocker(Blocker blocker) {
    const float KINSHIP = 0.8;
    vec3 here = g_point, there = here + blocker.offset;
    vec4 cell = random_cell_above(blocker.normal);
    float from_sky = sees(cell, here + 0.55 * blocker.offset, blocker.normal), from_sun = 0.0;
#ifdef SUN_CELLS
    vec4 sun = u_sun_taps[g_sample_in_pass];
    from_sun = sees(sun, here + 0.55 * blocker.offset, blocker.normal);
    if (from_sky == 0.0 && dot(blocker.normal, sun.xyz) > 0.0) cell = sun;
#endif
    vec3 seen = texel_at(map_for(cell, there), there);
    seen.xy = 0.5 + (seen.xy - 0.5) * (0.49 / max(max_component(abs(seen.xyy - 0.5)), 0.49));  // Beyond the map, its edge.
    bool is_seen = from_sky > 0.0 || from_sun * dot(blocker.normal, u_sun_direction) > 0.0;
    vec4 stored = textureLod(u_sky_colors, is_seen ? seen : blocker.texel, 0.0);
    vec3 own = min(g_receiver.color, 1.0), color = stored.a > 0.25 ? stored.rgb * stored.rgb : own;
    float kinship = is_seen || (abs(stored.a - 0.5) > 0.25 && blocker.texel.z >= 0.0) ? KINSHIP : 0.0;

    vec3 face = g_receiver.face_normal;
    vec3 light = environment_diffuse(blocker.normal) * max(from_sky, kinship * sees(random_cell_above(face), here, face));
#ifdef SUN_CELLS
    // A smooth metal sends the sun one way only. A blocker of the receiver's colour is likely of its material.
    float matte = 1.0 - g_receiver.metallic * (1.0 - g_receiver.roughness) * saturate(1.5 - 8.0 * distance(color, own));
    light += u_sun_light * matte * saturate(0.2 + 0.8 * dot(blocker.normal, u_sun_direction)) * max(from_sun, kinship * sees(sun, here, face));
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

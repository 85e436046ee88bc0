#pragma once

// Each gives the share of the surface that shows at a distance of d metres, as OpenGL's fixed-function fog does.
float linear_fog(float d, float start, float end) { return clamp((end - d) / (end - start), 0.0, 1.0); }
float exp_fog(float d, float density) { return exp(-density * d); }
float exp2_fog(float d, float density) { return exp(-(density * d) * (density * d)); }

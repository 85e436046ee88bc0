#if defined(TINTYPE_WIDE_PLANES) == defined(HWY_TARGET_TOGGLE)
#ifdef TINTYPE_WIDE_PLANES
#undef TINTYPE_WIDE_PLANES
#else
#define TINTYPE_WIDE_PLANES
#endif

#include "trace/denoiser.hpp"
#include "trace/wide/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace tintype::trace::HWY_NAMESPACE {

using Guides = GuideOf<Float, Vec3>;
using NoisyLight = NoisyLightOf<Float, Vec4>;

// The pixels from `x` on.
template <class Wide>
HWY_INLINE Wide read(const Planes& planes, int x, int y) {
    Wide wide;
    const float* first = planes.at(x, y);
#pragma GCC unroll 16
    for (int i = 0; i < words_in<Wide>; ++i) words_of(wide)[i] = load(first + i * planes.stride());
    return wide;
}

template <class Wide>
HWY_INLINE void write(Wide wide, Planes& planes, int x, int y) {
    float* first = planes.at(x, y);
#pragma GCC unroll 16
    for (int i = 0; i < words_in<Wide>; ++i) store(words_of(wide)[i], first + i * planes.stride());
}

}  // namespace tintype::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

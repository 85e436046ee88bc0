// Highway includes this file again for each instruction set.
#include "trace/denoiser.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trace/wide/denoiser.cpp"
#include <hwy/foreach_target.h>

#include "trace/wide/wavelet_filter.hpp"

#if HWY_ONCE
namespace tintype::trace {

HWY_EXPORT(filter_light);

void denoise(Planes& light, Planes& spare, const Planes& guides) {
    HWY_DYNAMIC_DISPATCH(filter_light)(light, spare, guides);
}

}  // namespace tintype::trace
#endif

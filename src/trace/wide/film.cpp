// Highway includes this file again for each instruction set.
#include "trace/film.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trace/wide/film.cpp"
#include <hwy/foreach_target.h>

#include "trace/wide/film.hpp"
#include "trace/wide/photons.hpp"

#if HWY_ONCE
namespace tintype::trace {

HWY_EXPORT(make_film);
HWY_EXPORT(follow_photons);

std::unique_ptr<Film> Film::make(FilmSettings settings) {
    return HWY_DYNAMIC_DISPATCH(make_film)(std::move(settings));
}

std::vector<Photon> trace_photons(const LitShapes& shapes) {
    return HWY_DYNAMIC_DISPATCH(follow_photons)(shapes);
}

}  // namespace tintype::trace
#endif

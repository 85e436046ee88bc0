#if defined(TINTYPE_WIDE_SEQUENCE) == defined(HWY_TARGET_TOGGLE)
#ifdef TINTYPE_WIDE_SEQUENCE
#undef TINTYPE_WIDE_SEQUENCE
#else
#define TINTYPE_WIDE_SEQUENCE
#endif

#include "trace/wide/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace tintype::trace::HWY_NAMESPACE {

// The "lowbias32" hash of Wellons, "Prospecting for Hash Functions", 2018.
HWY_INLINE Int hash(Int x) {
    x = (x ^ x >> 16) * 0x7FEB352DU;
    x = (x ^ x >> 15) * 0x846CA68BU;
    return x ^ x >> 16;
}

HWY_INLINE Float to_unit(Int bits) {
    return to_float(bits >> 8) * 0x1p-24F;
}

// The numbers in [0, 1) that paths draw. They depend on a path's index and the seed alone, so never on threads.
//
// Pairs come from Sobol's sequence, shuffled and scrambled anew for each pair: Burley, "Practical Hash-based Owen
// Scrambling", 2020.
class Sequence {
public:
    Sequence() = default;
    HWY_INLINE Sequence(Int index, std::uint32_t seed) : reversed_index_(reverse_bits(index)), seed_(hash(seed)) {}

    // Pixels take their paths from one sequence in Morton order, so neighbours are stratified against each other and
    // their errors cancel in the denoiser: Ahmed and Wonka, "Screen-Space Blue-Noise Diffusion of Monte Carlo Sampling
    // Error via Hierarchical Ordering of Pixels", 2020.
    HWY_INLINE static Int pixel_number(Int x, Int y) { return spread_bits(x) | spread_bits(y) << 1; }

    // What is drawn from now on depends on the bounce, and not on how much was drawn before.
    HWY_INLINE Sequence for_bounce(Int bounce) const {
        Sequence moved = *this;
        moved.seed_ = seed_ + (bounce << 16);
        return moved;
    }

    Vec2 pair(std::uint32_t use) const {
        const Int seed = hash(seed_ + use), first = reverse_bits(permute(reversed_index_, seed));
        // Sobol's second dimension is Pascal's triangle, modulo 2.
        Int second = first ^ first >> 16;
        second = second ^ (second & 0xFF00FF00) >> 8;
        second = second ^ (second & 0xF0F0F0F0) >> 4;
        second = second ^ (second & 0xCCCCCCCC) >> 2;
        second = second ^ (second & 0xAAAAAAAA) >> 1;
        return {to_unit(reverse_bits(permute(first, seed * 0x9E3779B9))),
                to_unit(reverse_bits(permute(second, seed * 0x85EBCA6B)))};
    }

    HWY_INLINE Float unstratified(std::uint32_t use) const {
        return to_unit(hash(hash(reversed_index_) + seed_ + use));
    }

private:
    HWY_INLINE static Int reverse_bits(Int x) {
        x = x << 16 | x >> 16;
        x = (x & 0x00FF00FF) << 8 | (x >> 8 & 0x00FF00FF);
        x = (x & 0x0F0F0F0F) << 4 | (x >> 4 & 0x0F0F0F0F);
        x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
        return (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    }

    HWY_INLINE static Int spread_bits(Int x) {
        x = (x | x << 8) & 0x00FF00FF;
        x = (x | x << 4) & 0x0F0F0F0F;
        x = (x | x << 2) & 0x33333333;
        return (x | x << 1) & 0x55555555;
    }

    // Each bit changes by a hash of the bits below it: Laine and Karras, "Stratified Sampling for Stochastic
    // Transparency", 2011.
    HWY_INLINE static Int permute(Int x, Int seed) {
        x = x + seed;
        x = x ^ x * 0x6C50B47CU;
        x = x ^ x * 0xB82F1E52U;
        x = x ^ x * 0xC7AFE638U;
        return x ^ x * 0x8D22F6E6U;
    }

    Int reversed_index_;
    Int seed_;
};

// What a number is for. The last two are the first of many.
enum Use : std::uint32_t {
    for_direction,
    for_choices,
    for_more_digits,
    for_survival,
    for_color,
    for_photons,
    for_sky,
    for_ambient,
    for_position,
    for_lights,
    for_opacity = 64,
};

}  // namespace tintype::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

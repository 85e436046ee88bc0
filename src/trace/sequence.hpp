#pragma once

#include "base/sampling.hpp"

namespace tintype::trace {

// The numbers in [0, 1) that one path draws. They depend on its index and the seed alone, so never on threads.
//
// Pairs come from Sobol's sequence, shuffled and scrambled anew for each pair: Burley, "Practical Hash-based Owen
// Scrambling", 2020.
class Sequence {
public:
    Sequence(std::uint32_t index, std::uint32_t seed)
        : reversed_index_(reverse_bits(index)), seed_(pcg_hash(seed)), state_(pcg_hash(index) ^ seed_) {}

    // Pixels take their paths from one sequence in Morton order, so neighbours are stratified against each other and
    // their errors cancel in the denoiser: Ahmed and Wonka, "Screen-Space Blue-Noise Diffusion of Monte Carlo Sampling
    // Error via Hierarchical Ordering of Pixels", 2020. `paths` is a power of two.
    static std::uint32_t first_index(glm::ivec2 pixel, std::uint32_t paths) {
        return (spread_bits(pixel.x) | spread_bits(pixel.y) << 1) * paths;
    }

    glm::vec2 next_pair() {
        if (stratified_pairs_-- <= 0) return {next(), next()};
        seed_ = pcg_hash(seed_);
        const std::uint32_t first = reverse_bits(permute(reversed_index_, seed_));
        // Sobol's second dimension is Pascal's triangle, modulo 2.
        std::uint32_t second = first ^ first >> 16;
        second ^= (second & 0xFF00FF00) >> 8;
        second ^= (second & 0xF0F0F0F0) >> 4;
        second ^= (second & 0xCCCCCCCC) >> 2;
        second ^= (second & 0xAAAAAAAA) >> 1;
        return {to_unit(reverse_bits(permute(first, seed_ * 0x9E3779B9))),
                to_unit(reverse_bits(permute(second, seed_ * 0x85EBCA6B)))};
    }

    // Not stratified.
    float next() { return to_unit(pcg_hash(state_++)); }

private:
    static float to_unit(std::uint32_t bits) { return float(bits >> 8) * 0x1p-24F; }

    static std::uint32_t reverse_bits(std::uint32_t x) {
        x = __builtin_bswap32(x);
        x = (x & 0x0F0F0F0F) << 4 | (x >> 4 & 0x0F0F0F0F);
        x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
        return (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    }

    static std::uint32_t spread_bits(std::uint32_t x) {
        x = (x | x << 8) & 0x00FF00FF;
        x = (x | x << 4) & 0x0F0F0F0F;
        x = (x | x << 2) & 0x33333333;
        return (x | x << 1) & 0x55555555;
    }

    // Each bit changes by a hash of the bits below it: Laine and Karras, "Stratified Sampling for Stochastic
    // Transparency", 2011.
    static std::uint32_t permute(std::uint32_t x, std::uint32_t seed) {
        x += seed;
        for (const std::uint32_t factor : {0x6C50B47CU, 0xB82F1E52U, 0xC7AFE638U, 0x8D22F6E6U}) x ^= x * factor;
        return x;
    }

    std::uint32_t reversed_index_;
    std::uint32_t seed_;
    std::uint32_t state_;
    int stratified_pairs_ = 8;  // Later ones matter too little to repay the work.
};

}  // namespace tintype::trace

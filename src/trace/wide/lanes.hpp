// Numbers that hold one value for each of several paths. Highway compiles the files of this folder once for each
// instruction set, so their guards toggle.
#if defined(TINTYPE_WIDE_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef TINTYPE_WIDE_LANES
#undef TINTYPE_WIDE_LANES
#else
#define TINTYPE_WIDE_LANES
#endif

#include "trace/math.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>
#include <span>
#include <vector>

HWY_BEFORE_NAMESPACE();
namespace tintype::trace::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using FloatTag = hn::ScalableTag<float>;
using IntTag = hn::RebindToSigned<FloatTag>;
using BitsTag = hn::RebindToUnsigned<FloatTag>;

constexpr int lanes = int(hn::MaxLanes(FloatTag()));

struct alignas(4 * lanes) Mask {
    hn::Mask<FloatTag> raw;
};

struct alignas(4 * lanes) Float {
    hn::Vec<FloatTag> raw;

    Float() = default;
    HWY_INLINE Float(hn::Vec<FloatTag> vector) : raw(vector) {}
    HWY_INLINE Float(float value) : raw(hn::Set(FloatTag(), value)) {}
};

// Its arithmetic wraps around, and it is compared as a signed number.
struct alignas(4 * lanes) Int {
    hn::Vec<BitsTag> raw;

    Int() = default;
    HWY_INLINE Int(hn::Vec<BitsTag> vector) : raw(vector) {}
    HWY_INLINE Int(std::uint32_t value) : raw(hn::Set(BitsTag(), value)) {}
    HWY_INLINE hn::Vec<IntTag> with_sign() const { return hn::BitCast(IntTag(), raw); }
};

// clang-format off
HWY_INLINE Mask first_lanes(int count) { return {hn::FirstN(FloatTag(), std::size_t(count))}; }
HWY_INLINE Mask every_lane(bool value) { return first_lanes(value ? lanes : 0); }
HWY_INLINE Mask operator&(Mask a, Mask b) { return {hn::And(a.raw, b.raw)}; }
HWY_INLINE Mask operator|(Mask a, Mask b) { return {hn::Or(a.raw, b.raw)}; }
HWY_INLINE Mask operator^(Mask a, Mask b) { return {hn::Xor(a.raw, b.raw)}; }
HWY_INLINE Mask operator~(Mask a) { return {hn::Not(a.raw)}; }
HWY_INLINE void operator&=(Mask& a, Mask b) { a = a & b; }
HWY_INLINE void operator|=(Mask& a, Mask b) { a = a | b; }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(FloatTag(), mask.raw); }
HWY_INLINE int count(Mask mask) { return int(hn::CountTrue(FloatTag(), mask.raw)); }
HWY_INLINE Mask select(Mask mask, Mask yes, Mask no) { return (mask & yes) | (~mask & no); }

HWY_INLINE Float operator+(Float a, Float b) { return hn::Add(a.raw, b.raw); }
HWY_INLINE Float operator-(Float a, Float b) { return hn::Sub(a.raw, b.raw); }
HWY_INLINE Float operator*(Float a, Float b) { return hn::Mul(a.raw, b.raw); }
HWY_INLINE Float operator/(Float a, Float b) { return hn::Div(a.raw, b.raw); }
HWY_INLINE Float operator-(Float a) { return hn::Neg(a.raw); }
HWY_INLINE void operator+=(Float& a, Float b) { a = a + b; }
HWY_INLINE void operator-=(Float& a, Float b) { a = a - b; }
HWY_INLINE void operator*=(Float& a, Float b) { a = a * b; }
HWY_INLINE Mask operator<(Float a, Float b) { return {hn::Lt(a.raw, b.raw)}; }
HWY_INLINE Mask operator<=(Float a, Float b) { return {hn::Le(a.raw, b.raw)}; }
HWY_INLINE Mask operator>(Float a, Float b) { return b < a; }
HWY_INLINE Mask operator>=(Float a, Float b) { return b <= a; }
HWY_INLINE Mask equal(Float a, Float b) { return {hn::Eq(a.raw, b.raw)}; }
HWY_INLINE Float select(Mask mask, Float yes, Float no) { return hn::IfThenElse(mask.raw, yes.raw, no.raw); }
HWY_INLINE Float only(Mask mask, Float x) { return hn::IfThenElseZero(mask.raw, x.raw); }
HWY_INLINE Float min(Float a, Float b) { return hn::Min(a.raw, b.raw); }
HWY_INLINE Float max(Float a, Float b) { return hn::Max(a.raw, b.raw); }
HWY_INLINE Float clamp(Float x, Float low, Float high) { return min(max(x, low), high); }
HWY_INLINE Float saturate(Float x) { return clamp(x, 0, 1); }
HWY_INLINE Float abs(Float x) { return hn::Abs(x.raw); }
HWY_INLINE Float floor(Float x) { return hn::Floor(x.raw); }
HWY_INLINE Float ceil(Float x) { return hn::Ceil(x.raw); }
HWY_INLINE Float sqrt(Float x) { return hn::Sqrt(x.raw); }
HWY_INLINE Float safe_sqrt(Float x) { return sqrt(max(x, 0)); }
HWY_INLINE Float square(Float x) { return x * x; }
HWY_INLINE Float copysign(Float size, Float sign) { return hn::CopySign(size.raw, sign.raw); }
HWY_INLINE Float mix(Float a, Float b, Float share) { return a + (b - a) * share; }
HWY_INLINE float sum_of_lanes(Float x) { return hn::GetLane(hn::SumOfLanes(FloatTag(), x.raw)); }
HWY_INLINE float max_of_lanes(Float x) { return hn::GetLane(hn::MaxOfLanes(FloatTag(), x.raw)); }
HWY_INLINE Float load(const float* from) { return hn::LoadU(FloatTag(), from); }
HWY_INLINE void store(Float x, float* to) { hn::StoreU(x.raw, FloatTag(), to); }

HWY_INLINE Int lane_numbers() { return hn::Iota(BitsTag(), 0); }
HWY_INLINE Int operator+(Int a, Int b) { return hn::Add(a.raw, b.raw); }
HWY_INLINE Int operator-(Int a, Int b) { return hn::Sub(a.raw, b.raw); }
HWY_INLINE Int operator*(Int a, Int b) { return hn::Mul(a.raw, b.raw); }
HWY_INLINE Int operator&(Int a, Int b) { return hn::And(a.raw, b.raw); }
HWY_INLINE Int operator|(Int a, Int b) { return hn::Or(a.raw, b.raw); }
HWY_INLINE Int operator^(Int a, Int b) { return hn::Xor(a.raw, b.raw); }
HWY_INLINE Int operator~(Int a) { return hn::Not(a.raw); }
HWY_INLINE Int operator<<(Int a, int bits) { return hn::ShiftLeftSame(a.raw, bits); }
HWY_INLINE Int operator>>(Int a, int bits) { return hn::ShiftRightSame(a.raw, bits); }
HWY_INLINE Mask equal(Int a, Int b) { return {hn::RebindMask(FloatTag(), hn::Eq(a.raw, b.raw))}; }
HWY_INLINE Mask operator<(Int a, Int b) { return {hn::RebindMask(FloatTag(), hn::Lt(a.with_sign(), b.with_sign()))}; }
HWY_INLINE Mask operator>(Int a, Int b) { return b < a; }
HWY_INLINE Mask has(Int flags, Int any_of) { return ~equal(flags & any_of, 0); }
HWY_INLINE Float to_float(Int x) { return hn::ConvertTo(FloatTag(), x.with_sign()); }
HWY_INLINE Int to_int(Float x) { return hn::BitCast(BitsTag(), hn::ConvertTo(IntTag(), x.raw)); }  // Toward 0.
HWY_INLINE Int bits_of(Float x) { return hn::BitCast(BitsTag(), x.raw); }
HWY_INLINE Float from_bits(Int x) { return hn::BitCast(FloatTag(), x.raw); }
HWY_INLINE Int select(Mask mask, Int yes, Int no) { return bits_of(select(mask, from_bits(yes), from_bits(no))); }
HWY_INLINE Int flag(Mask mask, Int bits) { return bits_of(only(mask, from_bits(bits))); }
HWY_INLINE Float gather(const float* table, Int index) { return hn::GatherIndex(FloatTag(), table, index.with_sign()); }
HWY_INLINE Int gather(const std::uint32_t* table, Int at) { return hn::GatherIndex(BitsTag(), table, at.with_sign()); }

HWY_INLINE Float sin(Float x) { return hn::Sin(FloatTag(), x.raw); }
HWY_INLINE Float cos(Float x) { return hn::Cos(FloatTag(), x.raw); }
HWY_INLINE Float exp(Float x) { return hn::Exp(FloatTag(), max(x, -80).raw); }
HWY_INLINE Float pow(Float x, Float power) { return exp(power * Float(hn::Log(FloatTag(), max(x, 1e-30F).raw))); }
// clang-format on

HWY_INLINE Float atan2(Float y, Float x) {
    const Float angle = hn::Atan(FloatTag(), (min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-37F)).raw);
    const Float in_quadrant = select(abs(y) > abs(x), pi / 2 - angle, angle);
    return copysign(select(x < 0, pi - in_quadrant, in_quadrant), y);
}

HWY_INLINE Float smoothstep(Float low, Float high, Float x) {
    const Float t = saturate((x - low) / (high - low));
    return t * t * (3 - 2 * t);
}

// The lanes of a mask, for a range-based loop.
class LanesOf {
public:
    HWY_INLINE explicit LanesOf(Mask mask) {
        std::array<std::uint8_t, 8> bytes{};
        hn::StoreMaskBits(FloatTag(), mask.raw, bytes.data());
        bits_ = bytes[0];
    }

    HWY_INLINE LanesOf begin() const { return *this; }
    HWY_INLINE std::default_sentinel_t end() const { return {}; }
    HWY_INLINE int operator*() const { return std::countr_zero(bits_); }
    HWY_INLINE void operator++() { bits_ &= bits_ - 1; }
    HWY_INLINE bool operator==(std::default_sentinel_t) const { return bits_ == 0; }

private:
    unsigned bits_;
};

// A wide struct is made of the types above alone. Its narrow twin has a float or a 32-bit integer for each of them, in
// the same order.
template <class Wide>
constexpr int words_in = int(sizeof(Wide)) / (4 * lanes);

template <class Narrow, class Wide>
HWY_INLINE Narrow get_lane(const Wide& wide, int lane) {
    static_assert(sizeof(Narrow) * lanes == sizeof(Wide));
    std::array<std::uint32_t, words_in<Wide>> words;
    for (int i = 0; i < words_in<Wide>; ++i)
        std::memcpy(&words[i], reinterpret_cast<const char*>(&wide) + 4 * (i * lanes + lane), 4);
    return std::bit_cast<Narrow>(words);
}

template <class Wide, class Narrow>
HWY_INLINE void set_lane(Wide& wide, int lane, const Narrow& narrow, int words = words_in<Wide>) {
    static_assert(sizeof(Narrow) * lanes == sizeof(Wide));
#pragma GCC unroll 32
    for (int i = 0; i < words; ++i)
        std::memcpy(reinterpret_cast<char*>(&wide) + 4 * (i * lanes + lane),
                    reinterpret_cast<const char*>(&narrow) + 4 * i, 4);
}

template <class Wide>
HWY_INLINE std::span<Float, words_in<Wide>> words_of(Wide& wide) {
    return std::span<Float, words_in<Wide>>(reinterpret_cast<Float*>(&wide), words_in<Wide>);
}

template <class Wide, class Narrow>
HWY_INLINE Wide broadcast(const Narrow& narrow) {
    static_assert(sizeof(Narrow) * lanes == sizeof(Wide));
    Wide wide;
    for (int i = 0; i < words_in<Wide>; ++i) words_of(wide)[i] = reinterpret_cast<const float*>(&narrow)[i];
    return wide;
}

// Takes the lanes of `mask` from `from`.
template <class Wide>
HWY_INLINE void assign(Wide& to, Mask mask, Wide from) {
    for (int i = 0; i < words_in<Wide>; ++i) words_of(to)[i] = select(mask, words_of(from)[i], words_of(to)[i]);
}

// The entries of a table. Lanes outside `mask`, which must not be empty, get that of its first lane.
template <class Wide, class Narrow>
HWY_INLINE Wide look_up(const std::vector<Narrow>& table, Int index, Mask mask) {
    const auto first = get_lane<std::uint32_t>(index, *LanesOf(mask));
    Wide wide = broadcast<Wide>(table[first]);
    for (const int lane : LanesOf(mask & ~equal(index, first)))
        set_lane(wide, lane, table[get_lane<std::uint32_t>(index, lane)]);
    return wide;
}

// Packs the lanes that are still at work into full structs.
template <class Wide>
class Queue {
public:
    int size() const { return size_; }

    // Needs a size below three times `lanes`.
    void push(Wide& wide, Mask mask) {
        // Highway 1.0's Compress() copies a table at each call, so the order is found once for all words.
        std::array<std::int32_t, lanes> order{};
        const int first = size_;
        for (const int lane : LanesOf(mask)) order[size_++ - first] = lane;
        const auto indices = hn::SetTableIndices(FloatTag(), order.data());
        for (int i = 0; i < words_in<Wide>; ++i)
            store(hn::TableLookupLanes(words_of(wide)[i].raw, indices), &words_[i][first]);
    }

    // Returns the lanes that it has filled.
    Mask pop(Wide& wide) {
        const int filled = std::min(size_, lanes), first = size_ -= filled;
        for (int i = 0; i < words_in<Wide>; ++i) words_of(wide)[i] = load(&words_[i][first]);
        return first_lanes(filled);
    }

private:
    std::array<std::array<float, 4 * lanes>, words_in<Wide>> words_{};
    int size_ = 0;
};

}  // namespace tintype::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

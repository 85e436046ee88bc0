#pragma once

// OpenGL's fixed-function state as plain data, for scenes as well as for the device.
namespace tintype::gl {

enum class Compare { never, less, equal, less_equal, greater, not_equal, greater_equal, always };  // OpenGL's order.

enum class Cull { none, back, front };

enum class Primitive {
    points,
    lines,
    triangles,
    lines_adjacency,
    triangles_adjacency,
    patches,
    line_strip,
    line_loop,
    triangle_strip,
    triangle_fan,
    line_strip_adjacency,
    triangle_strip_adjacency
};

// 1 for points, 2 for any kind of lines, and otherwise 3.
constexpr int vertices_in(Primitive primitive) {
    using enum Primitive;
    if (primitive == points) return 1;
    return primitive == lines || primitive == lines_adjacency || primitive == line_strip || primitive == line_loop ||
                   primitive == line_strip_adjacency
               ? 2
               : 3;
}

enum class BlendFactor {
    zero,
    one,
    src_color,
    one_minus_src_color,
    src_alpha,
    one_minus_src_alpha,
    dst_alpha,
    one_minus_dst_alpha,
    dst_color,
    one_minus_dst_color,
    src_alpha_saturate,
    constant_color,
    one_minus_constant_color,
    src1_color,
    one_minus_src1_color,
    src1_alpha,
    one_minus_src1_alpha
};

enum class BlendOp { add, subtract, reverse_subtract, min, max };

struct BlendFunction {
    BlendFactor source = BlendFactor::one;
    BlendFactor destination = BlendFactor::zero;
    BlendOp op = BlendOp::add;

    bool operator==(const BlendFunction&) const = default;
};

struct Blend {
    BlendFunction color{};
    BlendFunction alpha = color;

    bool operator==(const Blend&) const = default;

    // All take premultiplied colour. `over_dual_source` attenuates the destination by the alpha of a second output.
    static const Blend none, over, over_dual_source, under, add, multiply;
};

inline constexpr Blend Blend::none{};
inline constexpr Blend Blend::over{{BlendFactor::one, BlendFactor::one_minus_src_alpha}};
inline constexpr Blend Blend::over_dual_source{{BlendFactor::one, BlendFactor::one_minus_src1_alpha}};
inline constexpr Blend Blend::under{{BlendFactor::one_minus_dst_alpha, BlendFactor::one}};
inline constexpr Blend Blend::add{{BlendFactor::one, BlendFactor::one}};
inline constexpr Blend Blend::multiply{{BlendFactor::zero, BlendFactor::src_color}};

enum class StencilOp { keep, zero, replace, increment, increment_wrap, decrement, decrement_wrap, invert };

struct StencilFace {
    Compare test = Compare::always;  // Compares `reference` with the stored value.
    int reference = 0;
    int read_mask = 255;
    int write_mask = 255;
    StencilOp fail = StencilOp::keep;
    StencilOp depth_fail = StencilOp::keep;
    StencilOp pass = StencilOp::keep;
};

struct Stencil {
    StencilFace front{};
    StencilFace back = front;
};

// How the numbers of a vertex attribute are stored.
enum class Scalar { float32, int32, uint32, int16, uint16, int8, uint8, float16 };

constexpr int bytes_of(Scalar scalar) {
    return scalar <= Scalar::uint32 ? 4 : scalar == Scalar::int8 || scalar == Scalar::uint8 ? 1 : 2;
}

}  // namespace tintype::gl

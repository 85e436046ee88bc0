#pragma once

// Of a texture from render/core/table_texture.hpp.
#define table_entry(table, index) texelFetch(table, ivec2((index) & 1023, (index) >> 10), 0)

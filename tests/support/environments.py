"""Equirectangular images with known contents."""

import numpy as np


def directions(height: int) -> np.ndarray:
    """The direction of each texel: u = 0.5 + atan2(z, x) / 2 pi, top row +Y."""
    u, v = np.meshgrid((np.arange(2 * height) + 0.5) / (2 * height), (np.arange(height) + 0.5) / height)
    longitude, polar = (u - 0.5) * 2 * np.pi, v * np.pi
    return np.dstack([np.sin(polar) * np.cos(longitude), np.cos(polar), np.sin(polar) * np.sin(longitude)])


def solid_angles(height: int) -> np.ndarray:
    rings = -np.diff(np.cos(np.linspace(0, np.pi, height + 1))) * np.pi / height
    return np.broadcast_to(rings[:, None], (height, 2 * height))


def radiance_file(pixels: np.ndarray) -> bytes:
    """A Radiance .hdr file, without run lengths."""
    exponents = np.frexp(np.maximum(pixels.max(-1, keepdims=True), 1e-30))[1]
    texels = np.dstack([np.minimum(np.round(pixels * 2.0 ** (8 - exponents)), 255), exponents + 128]).astype(np.uint8)
    return b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n" % pixels.shape[:2] + texels.tobytes()


def sunny_sky(height: int, sun: np.ndarray, sun_radiance: float = 512, sky: float = 0.125) -> np.ndarray:
    """An even sky with a small sun."""
    return np.where((directions(height) @ sun > 0.9992)[..., None], sun_radiance, np.full(3, sky))

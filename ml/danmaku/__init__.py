"""Danmaku: which of them are noise, and which moments of a video the rest pick out."""

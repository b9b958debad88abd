"""A forensic watermark: a faint pattern of brightness, read by comparing with the original."""

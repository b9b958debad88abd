"""A small video site that behaves like Bilibili's pages. Everything on it is invented."""

from crawlers.sample_site.site import QUICK_SETTINGS, SampleSite

__all__ = ["QUICK_SETTINGS", "SampleSite"]

"""Everything that collects: the crawl engine, site adapters, importers, the sample site."""

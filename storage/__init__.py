"""Settings, records, the landing zone and the warehouse."""

"""From what a publisher shows to what viewers say (Chen et al., ICMR 2014)."""

"""Charts, the HTML report, and spreadsheets."""

"""Models and algorithms. They take texts or arrays, and know no database."""

"""Models, which take texts or arrays, and the stages that run them on the warehouse."""

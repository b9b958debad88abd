"""What the linker knows. Each source is staged by itself, and all are compiled into one file."""

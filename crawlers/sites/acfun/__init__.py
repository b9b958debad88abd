"""AcFun, read through the browser."""

"""After GCCED (Liao et al., 2020): a word graph, graph convolution and a context encoder."""

"""SigLIP's picture tower, rebuilt from its published weights to run on onnxruntime."""

"""Text to vectors: any sentence-transformers model, as int8 ONNX on a CPU or through torch on a GPU."""

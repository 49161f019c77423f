"""`python -m tfpasses compare`. Only `tensorflow_models` needs TensorFlow."""

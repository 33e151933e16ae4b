"""The networks, in PyTorch, and the loaders that map published checkpoints onto them."""

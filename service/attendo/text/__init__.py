"""What happens to text on its way to the model and back."""

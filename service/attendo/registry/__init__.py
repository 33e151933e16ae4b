"""Which models are served, where they come from, and which of them a request goes to."""

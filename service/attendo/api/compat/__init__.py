"""Other services' protocols, for clients that were written against them."""

"""Token ids in, hypotheses out."""

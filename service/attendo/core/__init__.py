"""What the service, the exporter and the networks share. It imports none of them."""

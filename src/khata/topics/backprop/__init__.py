"""Networks, losses and their gradients."""

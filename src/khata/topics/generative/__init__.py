"""VAEs, GANs and diffusion."""

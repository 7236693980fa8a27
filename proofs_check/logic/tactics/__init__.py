"""Ways to call the kernel. A mistake here can only make a proof fail."""

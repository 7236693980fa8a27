"""What a claim is, and the machinery that judges one."""

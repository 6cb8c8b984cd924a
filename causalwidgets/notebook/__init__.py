"""What a card asks of the kernel."""
